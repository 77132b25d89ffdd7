//! Input that is absurd, broken or endless gets a message or a sane picture, and never a panic.

use crate::support::*;
use mdl_playground::View;
use mdl_playground::diagnostic::Severity;
use mdl_playground::lang::commands::COMMANDS;
use proptest::prelude::*;

#[test]
fn past_a_limit_comes_a_refusal_at_its_line() {
    for (source, place, limit) in [
        ("for i 0 1e15 { push pop }", "for i 0 1e15", "20000000"),
        ("define f(n) { f(n + 1) }\nf(0)", "f(n + 1)", "200"),
        ("frames 100000", "100000", "10000"),
        ("size 100000 9", "100000", "4096"),
        ("step 1e6", "1e6", "1000"),
        ("antialias 9", "9", "8"),
        ("for i 0 2000 { light 1 1 1 9 9 9 }", "light 1 1 1 9 9 9", "1024"),
        ("step 1000\nfor i 0 1e5 { circle 0 0 0 1 }", "circle 0 0 0 1", "8000000"),
        ("step 300\nfor i 0 9999 { sphere 0 0 0 1 }", "sphere 0 0 0 1", "400000000"),
        ("point 1e31 0", "1e31", "1e30"),
        ("scale 1e20 1 1\nscale 1e21 1 1", "scale 1e21 1 1", "1e30"),
    ] {
        let error = only(source, Severity::Error, place);
        assert!(format!("{} {}", error.message, error.hint).contains(limit), "{error:#?}");
    }
    for source in [
        "(".repeat(1 << 16),
        format!("let a = {}1", "-".repeat(1 << 16)),
        format!("let a = 1{}", "+1".repeat(1 << 16)),
        "if 1 {".repeat(1 << 16),
        " ".repeat(9 << 20),
    ] {
        let source = if source.starts_with('(') { format!("point {source}") } else { source };
        assert!(diagnostics(&source).iter().any(|found| found.message.contains("limit")), "{}", &source[..20]);
    }
}

#[test]
fn runaway_recursion_that_branches_ends_too() {
    let found = diagnostics("define f(n) { if (n < 60) { f(n + 1) f(n + 1) } }\nf(0)");
    assert!(found.len() == 1 && found[0].message.contains("steps of work") && found[0].trace.len() < 9, "{found:#?}");
}

#[test]
fn a_flattened_solid_still_draws() {
    for mode in ["flat", "phong", "raytrace"] {
        let image = picture(&format!("shading {mode}\nscale 1 1 0\nsphere 250 250 0 50\nscale 0 0 0\nbox 0 0 0 9 9 9"));
        assert_eq!(extent(&image), [200, 299, 200, 299], "{mode}");
        assert_near(image.at(260, 260), gray(143), 1);
    }
}

fn survives(source: &str) {
    let mut engine = engine(source);
    engine.render(1, &View { size: Some((24, 24)), ..View::default() });
    let tokens = engine.program().tokens.iter().map(|token| token.span);
    assert!(tokens.clone().zip(tokens.clone().skip(1)).all(|(token, next)| token.end <= next.start));
    assert!(
        tokens
            .chain(engine.diagnostics().iter().map(|found| found.span))
            .all(|span| source.get(span.range()).is_some())
    );
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_text_parses(text in r#"(\PC|[(){}"“#/*=:,;\-−.\n\r]|[0-9]|sphere |let |save |if |mesh |text ){0,40}"#) {
        survives(&text);
    }

    #[test]
    fn examples_survive_wild_numbers_and_lost_words(
        picks in prop::collection::vec(0..COMMANDS.len(), 1..4),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&["0", "-1", "1e30", "-1e30", "1e-30", "1e9", "(0/0)", "0.5", "", "{", "}", "(", "x"][..])), 0..6),
        mode in prop::sample::select(&["", "shading raytrace", "shading wireframe", "shadows on", "camera 0 0 1 0 0 0", "antialias 2"][..]),
    ) {
        let script: String = picks.iter().map(|pick| format!("{}\n", COMMANDS[*pick].example)).collect::<String>().replace('\n', " \n ");
        let mut words: Vec<&str> = script.split(' ').collect();
        edits.iter().for_each(|(place, word)| *place.get_mut(&mut words) = word);
        survives(&format!("{mode}\n{}", words.join(" ")));
    }
}
