xof 0303txt 0032
template Post { <01234567-89ab-cdef-0123-456789abcdef> DWORD n; array float heights[n]; }
Material Paint {
  0.0; 0.5; 1.0; 1.0;;
  20.0;
  1.0; 1.0; 1.0;;
  0.0; 0.0; 0.0;;
  TextureFilename { "tiles.ppm"; }
}
Frame Sign {
  FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1;; }
  Mesh Board { // faces a viewer who looks along +z
    4; 0;0;0;, 0;2;0;, 3;2;0;, 3;0;0;;
    1; 4; 0,1,2,3;;
    MeshNormals { 1; 0;0;-1;; 1; 4; 0,0,0,0;; }
    MeshTextureCoords { 4; 0;1;, 0;0;, 1;0;, 1;1;; }
    MeshMaterialList { 1; 1; 0;; { Paint } }
  }
}
AnimationSet Sway { Animation { { Sign } } }
