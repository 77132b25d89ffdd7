//! Every budget, in one place. Input past one of these gets a refusal that names it.

macro_rules! limits {
    ($($name:ident = $value:expr, $what:literal;)*) => {
        $(#[doc = $what] pub const $name: usize = $value;)*
        /// Each limit and what it counts, for the manual.
        pub const ALL: &[(&str, usize)] = &[$(($what, $value)),*];
    };
}

limits! {
    SOURCE_BYTES = 8 << 20, "Bytes in a script";
    FILE_BYTES = 128 << 20, "Bytes in a mesh or image file";
    LINK_BYTES = 32 << 20, "Bytes in a link once inflated, or fetched for one scene";
    FETCHES = 200, "Requests for the files of a script that is fetched from an address";
    ZIP_BYTES = 256 << 20, "Bytes in a zip once inflated";
    ZIP_ENTRIES = 10_000, "Files in a zip";
    PICTURE_SIDE = 4096, "Pixels along a side of the picture";
    SAMPLES = 4096 * 4096 * 2, "Samples in a picture: pixels times `antialias` squared";
    SAMPLES_SIDE = 16_384, "Samples along a side of the picture";
    ANTIALIAS = 8, "Samples along a side of a pixel";
    TEXTURE_SIDE = 8192, "Pixels along a side of an image file";
    MESH_TEXELS = 8192 * 8192, "Pixels in all the textures of a mesh file";
    JPEG_SCANS = 100, "Passes over the picture in a JPEG file";
    GIF_PIXELS = 2_500_000_000, "Pixels in the frames of a GIF, up to the one that is compared";
    FRAME_TEXELS = 2 * 8192 * 8192, "Pixels in all the different images of a frame";
    FRAMES = 10_000, "Frames in an animation";
    STEPS = 1000, "Steps around a curved solid";
    MESH_TRIANGLES = 4_000_000, "Triangles in one mesh";
    MESH_PARTS = 100_000, "Parts of a mesh file, each with a place or a material of its own";
    MESH_WORK = 80_000_000, "Steps of work to read a mesh file, counting every copy of a node";
    BUILT_TRIANGLES = 8_000_000, "Triangles in all the different meshes of a frame";
    FRAME_TRIANGLES = 400_000_000, "Triangles drawn in a frame, counting every copy";
    SHAPES = 1 << 20, "Shapes in a frame";
    POINTS = 8_000_000, "Points in the lines, curves and outlines of a frame";
    WORK = 20_000_000, "Statements, loop turns and operations run for a frame";
    DRAWING = 4_000_000_000, "Steps of drawing in a frame: one for each sample that each shape covers, more if it is lit or blended";
    NESTING = 64, "Blocks or parentheses inside one another";
    TERMS = 100, "Terms in a row in one expression";
    CALL_DEPTH = 200, "Calls and blocks running inside one another";
    CONTROL_POINTS = 256, "Control points of one Bézier curve or patch";
    TEXT_SIZE = 1000, "Pixels in the height of text";
    LIGHTS = 1024, "Lights in a frame";
    LAYERS = 1024, "Changes of viewport, window or camera in a frame";
    POV_ENTRIES = 8_000_000, "Triangles and texture pixels in the POV-Ray source for a frame";
    OPERATIONS = 100_000, "Operations of a frame that the inspector lists";
    DIAGNOSTICS = 200, "Messages reported for a script";
}
