use crate::support::*;
use mdl_playground::View;
use proptest::prelude::*;

fn value(expression: &str) -> f64 {
    let mut engine = engine(&format!("let answer = {expression}\npoint answer 0"));
    let scene = engine.scene(0, &View::default());
    assert_eq!(engine.diagnostics(), [], "{expression}");
    scene.items[0].model.translation.x
}

#[test]
fn expressions_have_the_usual_meaning() {
    for (expression, expected) in [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("10 - 3 - 2", 5.0),
        ("-2^2 + 2^3^2 + 2^-1", 508.5),
        ("-1 % 4", 3.0),
        ("1 < 2 and not 2 <= 1 or 1 / 0", 1.0),
        ("(2 != 2) + (2 == 2) + !0", 2.0),
        ("sin(30) + cos(180) + tan(45)", 0.5),
        ("atan2(1, -1) + asin(1) + acos(0) + atan(1)", 360.0),
        ("min(3, 1, 2) + max(3, 4) + clamp(9, 0, 5) + mix(10, 20, 0.25)", 22.5),
        ("floor(-1.5) + ceil(1.2) + round(2.5) + abs(-3) + sign(-9)", 5.0),
        ("hypot(3, 4) + sqrt(9) + log(exp(2)) + pow(2, 3) + if(0, 1 / 0, 7)", 25.0),
        ("width + height + frames + floor(pi)", 1004.0),
    ] {
        assert!((value(expression) - expected).abs() < 1e-9, "{expression} = {}", value(expression));
    }
}

#[test]
fn random_and_noise_are_seeded() {
    let stars = "for i 1 200 { point random(500) random(100, 200) }";
    assert_same(&format!("seed 4 {stars}"), &format!("seed 9 let skip = random() seed 4 {stars}"));
    assert!(picture(&format!("seed 4 {stars}")) != picture(&format!("seed 5 {stars}")));
    let [left, right, bottom, top] = extent(&picture(stars));
    assert!(left < 25 && right > 475 && (100..105).contains(&bottom) && (195..200).contains(&top));
    assert!(
        (value("noise(3.5, 1)") - value("noise(3.501, 1)")).abs() < 0.002 && value("noise(3)") != value("noise(4)")
    );
}

#[test]
fn variables_belong_to_their_call() {
    let source = "let n = 1\ndefine inner() { point n 0 }\ndefine outer(n) { let n = n + 1\ninner() point n 1 }\nouter(20)\nfor n 5 5 { point n 2 }\npoint n 3";
    assert_eq!(drawn(&picture(source)), [(1, 0), (21, 1), (5, 2), (1, 3)].into());
    assert_eq!(
        drawn(&picture("let sum = 0\nfor i 1 4 { let sum = sum + i }\nfor i 1 0 { quit }\npoint sum 0")),
        [(10, 0)].into()
    );
    assert_eq!(
        drawn(&picture(
            "count(3)\ndefine count(n) { if (n == 1) { point 9 9 } else if (n > 0) { point n 0 count(n - 1) } }"
        )),
        [(3, 0), (2, 0), (9, 9)].into()
    );
    assert_eq!(drawn(&picture("for t 0 1 by=0.1 { point (10 * t + 0.5) 0 }")).len(), 11);
}

#[test]
fn a_word_before_the_numbers_is_a_material_or_the_first_of_them() {
    let gold = "material gold\n";
    assert_same(
        &format!("{gold}define ball(m, x) {{ sphere m x 250 0 50 sphere x 99 0 50 }}\nball(gold, 200)"),
        &format!("{gold}sphere gold 200 250 0 50\nsphere 200 99 0 50"),
    );
    assert_same(
        "material x color=red\nlet x = 250\nsphere x x 250 0 50\nsphere (x) 99 0 50",
        "material m color=red\nsphere m 250 250 0 50\nsphere 250 99 0 50",
    );
    assert_same("let size = 30\nlet scale = 99\nsphere scale -(-size) 0 size\nscale 1 1 1", "sphere 99 30 0 30");
}

#[test]
fn a_hash_is_a_colour_only_where_one_is_expected() {
    assert_eq!(picture("background #102030 #405060 is a comment\n#ffffff").at(0, 0), [16, 32, 48, 255]);
    assert_same("triangles 0 0 0  99 0 0  0 99 0 #add a face", "triangles 0 0 0  99 0 0  0 99 0");
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_loop_equals_its_unrolled_script(first in -5..5_i32, turns in 1..7_i32, body in prop::collection::vec(0..8_usize, 1..7)) {
        let statements = [
            "rotate z (17 * I)", "move (I + 6) 2 1", "sphere (9 * I) 0 I 8", "box 0 (I * I) 0 9 9 9 color=hsv(40 * I, 1, 1)",
            "line 0 0 0 40 I 0", "if (I % 2 == 0) { scale 1.1 0.9 1 }", "ellipse I 9 (I + 9) fill=#ff000080", "point random(30) I",
        ];
        let body: String = body.iter().map(|index| format!("{}\n", statements[*index])).collect();
        let start = "size 120 120\nmove 60 60 0\npoint 0 0\n";
        let unrolled: String = (first..first + turns).map(|turn| body.replace('I', &format!("({turn})"))).collect();
        assert_same(&format!("{start}for I {first} {} {{\n{body}}}", first + turns - 1), &format!("{start}{unrolled}"));
    }
}

#[test]
fn signs_and_ligatures_from_a_pdf_mean_what_was_typed() {
    assert_same(
        "define ﬂag(n) { box 0 n 0 n n 9 }\nlet r = 2×10 ÷ 2\nmove 99 99 0\nrotate z 30°\nif (r ≥ 10 and r ≠ 3) { flag(r ∗ 2ˆ2) }",
        "move 99 99 0\nrotate z 30\nbox 0 40 0 40 40 9",
    );
}
