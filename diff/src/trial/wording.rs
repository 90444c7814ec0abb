//! Puts a wrong result into the terms of the shader's author.

use airdiff_case::{Difference, FloatFormat, Layout, Scalar, Surface, Verdict};
use airdiff_interp::{Cause, Format, Knowledge};

use super::{Judgement, Trial};

/// Two versions of a whole surface, which differ at an offset.
pub(super) struct Wrong<'a> {
    pub buffer: u32,
    pub offset: usize,
    pub expected: &'a [u8],
    pub actual: &'a [u8],
}

impl Trial<'_> {
    /// The mismatch of a value that is not as the case's `expect` says.
    pub(super) fn unexpected(&self, wrong: &Wrong<'_>) -> Judgement {
        let items =
            self.case.expect.iter().filter(|it| it.buffer == wrong.buffer && it.range().contains(&wrong.offset));
        let float = items.filter_map(|item| item.tolerance).map(|tolerance| tolerance.element).next();
        let difference = self.difference(wrong, float);
        mismatch(difference.to_string(), difference)
    }

    /// The mismatch of a value that the interpreter does not admit. `knowledge` is what it does admit there.
    pub(super) fn inadmissible(&self, wrong: &Wrong<'_>, knowledge: Knowledge) -> Judgement {
        let float = match knowledge {
            Knowledge::Bounded { format, .. } => Some(float_format(format)),
            Knowledge::Exact | Knowledge::Unknown(_) => None,
        };
        let difference = self.difference(wrong, float);
        let reason = match knowledge {
            Knowledge::Exact => difference.to_string(),
            Knowledge::Unknown(Cause::AtomicOrder) => {
                format!("{}, which no order of the threads gives", difference.symptom())
            }
            Knowledge::Bounded { .. } | Knowledge::Unknown(_) => format!("{difference} ({knowledge})"),
        };
        mismatch(reason, difference)
    }

    /// `float` is the format of the wrong value, if that is known to be a float. A function may store one in a buffer
    /// of any declared type.
    fn difference(&self, wrong: &Wrong<'_>, float: Option<FloatFormat>) -> Difference {
        let &Wrong { buffer, offset, expected, actual } = wrong;
        let surface = Surface::of(buffer);
        let mut layout = Layout::of(&self.subject.entry, &self.case.launch, surface, offset, expected.len());
        if let Some(format) = float
            && matches!(surface, Surface::Buffer(_))
            && !layout.has_float(offset, format)
        {
            layout = Layout::of_numbers(Some(Scalar::Float(format)));
        }
        let mut difference = Difference::new(buffer, offset, expected, actual, &layout);
        difference.type_name = self.subject.buffer_type(buffer);
        difference
    }
}

fn mismatch(reason: String, difference: Difference) -> Judgement {
    Judgement { verdict: Verdict::Mismatch, reason: Some(reason), difference: Some(difference), ulp: None }
}

fn float_format(format: Format) -> FloatFormat {
    match format {
        Format::F32 => FloatFormat::Float,
        Format::F16 => FloatFormat::Half,
        Format::BF16 => FloatFormat::BFloat,
    }
}
