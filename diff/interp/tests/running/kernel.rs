//! A kernel around a few lines of LLVM text.

use std::collections::BTreeMap;

use airdiff_case::{Buffer, Grid, Launch};
use airdiff_interp::{Agreement, FaultKind, Knowledge, Outcome, Program, Settings, Stop, Unsupported};
use airlift_air::entry::Entry;

/// Each word that the output holds at first.
pub const UNTOUCHED: u32 = 0xcdcd_cdcd;

const DECLARATIONS: &str = "
@shared = internal addrspace(3) global [64 x i32] undef, align 4
declare void @air.wg.barrier(i32, i32)
declare void @air.simdgroup.barrier(i32, i32)
declare i32 @air.simd_sum.u.i32(i32)
declare i32 @air.quad_sum.u.i32(i32)
declare float @air.simd_sum.f32(float)
declare float @air.exp.f32(float)
declare float @air.dot.v2f32(<2 x float>, <2 x float>)
declare float @air.fast_sin.f32(float)
declare float @llvm.fmuladd.f32(float, float, float)
declare i32 @air.atomic.global.add.u.i32(ptr addrspace(1), i32, i32, i32, i1)
declare float @air.atomic.global.add.f32(ptr addrspace(1), float, i32, i32, i1)
declare i32 @air.atomic.global.xchg.i32(ptr addrspace(1), i32, i32, i32, i1)
declare i32 @air.atomic.local.add.u.i32(ptr addrspace(3), i32, i32, i32, i1)
declare i32 @air.atomic.local.load.i32(ptr addrspace(3), i32, i32, i1)
declare i32 @air.atomic.global.load.i32(ptr addrspace(1), i32, i32, i1)
declare void @air.atomic.global.store.i32(ptr addrspace(1), i32, i32, i32, i1)
declare i32 @air.atomic.global.cmpxchg.weak.i32(ptr addrspace(1), ptr, i32, i32, i32, i32, i1)
declare void @air.atomic.fence(i32, i32, i32)
declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
";

const METADATA: &str = r#"
!air.kernel = !{!0}
!0 = !{ptr @kernel, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5, !6, !7}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write"}
!5 = !{i32 2, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!6 = !{i32 3, !"air.thread_position_in_grid"}
!7 = !{i32 4, !"air.thread_index_in_threadgroup"}
"#;

/// A program, with a launch and settings that a test may change. Buffer 0 is its input and buffer 1 its output.
pub struct Kernel {
    pub program: Program,
    pub launch: Launch,
    pub settings: Settings,
}

impl Kernel {
    /// `body` has the buffers `%in` and `%out`, the threadgroup argument `%scratch`, the ids `%id` and `%local`,
    /// and this thread's words `%from`, `%to` and `%mine` of the buffers and of `@shared`.
    pub fn new(threads: u32, body: &str) -> Self {
        Self::with(threads, body, "")
    }

    /// `more` are further functions and globals.
    pub fn with(threads: u32, body: &str, more: &str) -> Self {
        let program = Self::decode(body, more).unwrap();
        let mut launch = Launch::new(Grid::Threads([threads, 1, 1]), [threads.min(64), 1, 1]);
        launch.buffers.insert(1, Buffer { bytes: bytes(&vec![UNTOUCHED; threads as usize]), ..Buffer::default() });
        Self { program, launch, settings: Settings::default() }
    }

    pub fn decode(body: &str, more: &str) -> Result<Program, Unsupported> {
        let text = format!(
            "target triple = \"air64_v26-apple-macosx14.0.0\"
            define void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(3) %scratch,
                                i32 %id, i32 %local) {{
            entry:
              %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
              %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
              %mine = getelementptr i32, ptr addrspace(3) @shared, i32 %local
              {body}
              ret void
            }}
            {more}{DECLARATIONS}{METADATA}"
        );
        let module = airlift_air::read(text.as_bytes()).unwrap();
        Program::new(&module, &Entry::decode(&module, None).unwrap())
    }

    /// Gives it these words as its input.
    pub fn words(mut self, input: &[u32]) -> Self {
        self.launch.buffers.insert(0, Buffer { bytes: bytes(input), ..Buffer::default() });
        self
    }

    /// Gives it these floats as its input.
    pub fn floats(self, input: &[f32]) -> Self {
        self.words(&input.iter().map(|x| x.to_bits()).collect::<Vec<_>>())
    }

    pub fn run(&self) -> Result<Outcome, Stop> {
        self.program.run(&self.launch, &self.settings)
    }

    /// The words of the output, all of which must be exact.
    pub fn output(&self) -> Vec<u32> {
        let outcome = self.run().unwrap();
        assert_eq!(outcome.evidence().exact, outcome.evidence().written);
        words(outcome.buffer(1).unwrap().bytes())
    }

    /// What is known about a byte of the output.
    pub fn knowledge(&self, offset: usize) -> Knowledge {
        self.run().unwrap().buffer(1).unwrap().knowledge(offset)
    }

    /// The undefined behaviour that the launch must have.
    pub fn fault(&self) -> FaultKind {
        match self.run() {
            Err(Stop::Undefined(fault)) => fault.kind,
            other => panic!("no fault: {:?}", other.map(|outcome| outcome.evidence())),
        }
    }

    /// The verdict on a device that gives this output.
    pub fn judge(&self, output: &[u32]) -> Agreement {
        self.run().unwrap().compare(&BTreeMap::from([(1, bytes(output))])).agreement
    }

    /// Whether a device passes that gives this float in every word of the output.
    pub fn admits(&self, output: f32) -> bool {
        let words = self.launch.buffers[&1].bytes.len() / 4;
        matches!(self.judge(&vec![output.to_bits(); words]), Agreement::Match | Agreement::Close)
    }
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn words(bytes: &[u8]) -> Vec<u32> {
    let (words, _) = bytes.as_chunks();
    words.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
