//! Scripts as people save, type and paste them give the clean script's picture, or a message that names the cause.

use crate::sandbox::{Sandbox, TRIANGLE};

const CLEAN: &str = "// a note
size 90 90
constants red 0.4 0.8 0.5 0 0 0.5 0 0 0.5
let wide = 30 - 8
set turn 1e-1
push
move 45 45 0
rotate z -200 turn
box red -20 20 0 wide 40 -5.5
line -40 -30 0 -wide (5 - wide) 0 color=gold
pop
text 4 74 \"Hi\" align=left
";

#[test]
fn a_script_draws_the_same_however_it_was_saved() {
    let sandbox = Sandbox::with(CLEAN);
    let clean = sandbox.rendered();
    let swap = |pairs: &[(&str, &str)]| pairs.iter().fold(CLEAN.to_owned(), |text, (from, to)| text.replace(from, to));
    let texts = [
        format!("\u{feff}{CLEAN}"),
        format!("{CLEAN}\u{1a}"),
        swap(&[("\n", "\r\n")]),
        swap(&[("\n", "\r")]),
        swap(&[("\n", "\r\r\n")]),
        swap(&[("\n", "\u{2028}")]),
        swap(&[("\n", " \n\u{c}\t")]),
        swap(&[(" ", "\t")]),
        swap(&[(" ", "\u{a0}")]),
        swap(&[(" ", "\u{3000}")]),
        swap(&[("=", "\u{a0}=\u{a0}")]),
        swap(&[(" ", "\u{200b} \u{200e}")]),
        swap(&[("rotate", "ro\u{ad}tate")]),
        swap(&[("push", "shading \u{fb02}at\npush")]),
        swap(&[("-", "−")]),
        swap(&[("-", "–")]),
        swap(&[("-", "—")]),
        swap(&[("\"Hi\"", "“Hi”")]),
        swap(&[("\"Hi\"", "„Hi“")]),
        swap(&[("\"Hi\"", "‘Hi’")]),
        swap(&[("\"Hi\"", "«Hi»")]),
        CLEAN.to_uppercase().replace("HI", "Hi"),
        swap(&[("push", "Push"), ("box", "Box"), ("z -", "Z -")]),
        swap(&[("\n", ";\n")]),
        swap(&[("\n", " ;;\n"), ("push", "push;")]),
        swap(&[("0 ", "0, "), ("5 4", "5, 4"), ("30, -", "30 -")]),
        swap(&[("red", "红色"), ("wide", "ширина"), ("turn", "मोड़"), ("a note", "ملاحظة 😀")]),
    ];
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes].map(|unit| texts[0].encode_utf16().flat_map(unit).collect());
    let latin1 = [b"// caf\xe9 \x96\n".as_slice(), CLEAN.as_bytes()].concat();
    let mut wrong = Vec::new();
    for bytes in texts.iter().map(|text| text.clone().into_bytes()).chain(utf16).chain([latin1]) {
        sandbox.write("a.mdl", &bytes);
        let printed = sandbox.command("render a.mdl").output().unwrap().stderr;
        if printed != b"wrote: a.png\n" || sandbox.picture("a.png") != clean {
            wrong.push(format!("{:.400}", String::from_utf8_lossy(&printed)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n=====\n"));
}

#[test]
fn what_cannot_be_guessed_gets_a_message_that_names_it() {
    let numbered =
        |mark: &str| (1..).zip(CLEAN.lines()).map(|(n, line)| format!("{n}{mark}{line}\n")).collect::<String>();
    let mut wrong = Vec::new();
    for (text, cause) in [
        (CLEAN.replace('.', ","), "decimal comma"),
        ("sphere 250 250 0 (1,5 * 20)".into(), "decimal comma"),
        ("let a = 1,5".into(), "decimal comma"),
        (numbered(" "), "line number"),
        (numbered("\t"), "line number"),
        (numbered(". "), "line number"),
        (numbered(": "), "line number"),
        (numbered(" | "), "line number"),
        (CLEAN.chars().flat_map(|c| [c, '\0']).collect(), "UTF-8"),
        (format!("{{\\rtf1\\ansi {CLEAN}}}"), "plain text"),
    ] {
        let sandbox = Sandbox::with(&text);
        let printed = String::from_utf8(sandbox.command("check a.mdl").output().unwrap().stdout).unwrap();
        if !printed.split("\n\n").next().unwrap().contains(cause) {
            wrong.push(format!("{cause}: {printed:.500}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n=====\n"));
}

#[test]
fn a_file_is_found_however_its_name_is_written() {
    let sandbox = Sandbox::with("");
    sandbox.write("My Models/Étoile 2 (final).OBJ", TRIANGLE);
    for name in [
        ":My Models/Étoile 2 (final).OBJ",
        ":my models\\étoile 2 (FINAL).obj",
        ":\"My Models/Étoile 2 (final)\"",
        ":“étoile 2 (final).obj”",
        ": .\\My Models\\Étoile 2 (final).obj // the star",
        ":C:\\Users\\me\\My Models\\Étoile 2 (final).obj",
        ":/home/me/Étoile 2 (final).obj;",
        "\"other/../My Models//Étoile 2 (final).OBJ\"",
    ] {
        sandbox.write("a.mdl", format!("size 9 9\nmesh {name}"));
        assert_eq!(sandbox.rendered().get_pixel(4, 4).0, [143, 143, 143, 255], "{name}");
    }
}
