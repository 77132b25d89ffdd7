//! Colours and `constants` as a few dials, and those dials as text again, in the form that the script used.

use super::Help;
use crate::diagnostic::Span;
use crate::image::color::{self, Color};
use crate::lang::functions::Function;
use crate::lang::signature::Kind;
use crate::lang::{Command, Expr, ExprKind, Role, Statement};
use crate::math::decimal;
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Form {
    /// A colour's name becomes hex too.
    Hex,
    /// Three plain numbers from 0 to 255.
    Triple,
    Rgb,
    Hsv,
    Cmy,
    Yiq,
    /// The nine numbers.
    Constants,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Dial {
    pub name: String,
    pub value: f32,
    pub max: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Picker {
    pub span: Span,
    pub form: Form,
    /// As CSS writes it.
    pub color: String,
    /// Hue, saturation and brightness, then any others of its form.
    pub dials: Vec<Dial>,
}

pub fn hex(color: Color) -> String {
    let channels = color::to_pixel(color).to_le_bytes();
    let shown = if channels[3] == 255 { 3 } else { 4 };
    channels[..shown].iter().fold("#".into(), |text, channel| format!("{text}{channel:02x}"))
}

fn to_hsv(rgb: Vec3) -> [f32; 3] {
    let (top, spread) = (rgb.max_element(), rgb.max_element() - rgb.min_element());
    if spread <= 0.0 {
        return [0.0, 0.0, top];
    }
    // The strongest channel gives the third of the circle, and the other two the place within it.
    let strongest = rgb.max_position();
    let sector = 2.0 * strongest as f32 + (rgb[(strongest + 1) % 3] - rgb[(strongest + 2) % 3]) / spread;
    [(60.0 * sector).rem_euclid(360.0), spread / top, top]
}

/// In a call, a minus sign is an operator.
fn literal(expr: &Expr) -> Option<f64> {
    match &expr.kind {
        ExprKind::Call(Function::Negate, operand) => operand[0].literal().map(|number| -number),
        _ => expr.literal(),
    }
}

fn literals<'e>(exprs: impl IntoIterator<Item = &'e Expr>) -> Option<(Vec<f32>, Span)> {
    let (numbers, spans): (Vec<f32>, Vec<Span>) =
        exprs.into_iter().map(|expr| Some((literal(expr)? as f32, expr.span))).collect::<Option<_>>()?;
    Some((numbers, spans.into_iter().reduce(Span::to)?))
}

impl Picker {
    fn new(span: Span, form: Form, color: Color, others: &[(&str, f32)]) -> Self {
        // A light may be brighter than white, and picking its hue must not dim it.
        let color = color.max(Color::ZERO);
        let [hue, saturation, value] = to_hsv(color.truncate());
        let dial = |name: &str, value: f32, max: f32| Dial { name: name.into(), value, max: max.max(value) };
        let mut dials =
            vec![dial("Hue", hue, 360.0), dial("Saturation", saturation, 1.0), dial("Brightness", value, 1.0)];
        dials.extend(others.iter().map(|(name, value)| dial(name, *value, 1.0)));
        Self { span, form, color: hex(color), dials }
    }

    fn of_color(span: Span, form: Form, color: Color) -> Self {
        let opacity = [("Opacity", color.w)];
        Self::new(span, form, color, if form == Form::Triple { &[] } else { &opacity })
    }

    fn of_constants(span: Span, k: &[f32]) -> Self {
        let [ambient, diffuse, specular] = [0, 1, 2].map(|term| Vec3::new(k[term], k[term + 3], k[term + 6]));
        let metal = to_hsv(specular)[1] / to_hsv(diffuse)[1].max(0.01);
        let others = [("Ambient", ambient.max_element()), ("Shine", specular.max_element()), ("Metal", metal.min(1.0))];
        Self::new(span, Form::Constants, diffuse.extend(1.0), &others)
    }

    /// What to write in the place of `span`, as the dials now stand.
    pub fn text(&self) -> String {
        let dial = |index: usize| self.dials.get(index).map_or(1.0, |dial| dial.value);
        let (rgb, alpha) = (color::from_hsv(dial(0), dial(1), dial(2)), dial(3));
        let short = |number: f32| decimal(f64::from((number * 100.0).round()) / 100.0);
        let list = |numbers: Vec3, separator: &str| numbers.to_array().map(short).join(separator);
        let call = |word: &str, numbers: Vec3| {
            let alpha = if alpha < 1.0 { format!(", {}", short(alpha)) } else { String::new() };
            format!("{word}({}{alpha})", list(numbers, ", "))
        };
        match self.form {
            Form::Hex => hex(rgb.extend(alpha)),
            Form::Triple => list((rgb * 255.0).round(), " "),
            Form::Rgb => call("rgb", (rgb * 255.0).round()),
            Form::Hsv => call("hsv", Vec3::new(dial(0).round(), dial(1), dial(2))),
            Form::Cmy => call("cmy", 1.0 - rgb),
            Form::Yiq => {
                let [luma, i, q] = Vec3::AXES.map(|axis| color::from_yiq(axis.x, axis.y, axis.z));
                call("yiq", Mat3::from_cols(luma, i, q).inverse() * rgb)
            }
            Form::Constants => {
                // A metal's highlight takes its colour, and a plastic's stays white.
                let ambient = color::from_hsv(dial(0), dial(1), dial(3));
                let specular = color::from_hsv(dial(0), dial(1) * dial(5), dial(4));
                [0, 1, 2]
                    .map(|channel| list(Vec3::new(ambient[channel], rgb[channel], specular[channel]), " "))
                    .join("  ")
            }
        }
    }
}

impl Help<'_> {
    /// Those of the statements that touch `stretch`, in text order.
    pub fn pickers(&self, stretch: Span) -> Vec<Picker> {
        let mut pickers = Vec::new();
        for statement in
            self.statements().into_iter().filter(|it| it.span.end >= stretch.start && it.span.start <= stretch.end)
        {
            pickers.extend(self.picker_of_numbers(statement));
            for expr in statement.args.iter().chain(statement.options.iter().map(|(_, value)| value)) {
                self.find_colors(expr, &mut pickers);
            }
        }
        // Writing over one of these would lose its comment.
        pickers.retain(|picker| self.tokens_in(picker.span).iter().all(|token| token.role != Role::Comment));
        pickers
    }

    fn picker_of_numbers(&self, statement: &Statement) -> Option<Picker> {
        let numbers = statement.args_of(Kind::Number);
        let skipped = match statement.command {
            Command::Constants => return literals(numbers).map(|(k, span)| Picker::of_constants(span, &k)),
            Command::Ambient => 0,
            Command::Light if crate::eval::gives_color_first(statement, self.timeline) => 0,
            Command::Light => 3,
            _ => return None,
        };
        let (rgb, span) = literals(numbers.skip(skipped).take(3))?;
        Some(Picker::of_color(span, Form::Triple, Function::Rgb.color(&rgb)))
    }

    fn find_colors(&self, expr: &Expr, pickers: &mut Vec<Picker>) {
        match &expr.kind {
            ExprKind::Color(color) => pickers.push(Picker::of_color(expr.span, Form::Hex, *color)),
            ExprKind::List(items) => items.iter().for_each(|item| self.find_colors(item, pickers)),
            ExprKind::Call(function, operands) => match self.picker_of_call(expr.span, *function, operands) {
                Some(picker) => pickers.push(picker),
                None => operands.iter().for_each(|operand| self.find_colors(operand, pickers)),
            },
            _ => {}
        }
    }

    fn picker_of_call(&self, span: Span, function: Function, operands: &[Expr]) -> Option<Picker> {
        let (numbers, inner) = literals(operands)?;
        let form = match function {
            Function::Rgb if inner == span => Form::Triple,
            Function::Rgb => Form::Rgb,
            Function::Hsv => Form::Hsv,
            Function::Cmy => Form::Cmy,
            Function::Yiq => Form::Yiq,
            _ => return None,
        };
        Some(Picker::of_color(span, form, function.color(&numbers)))
    }
}
