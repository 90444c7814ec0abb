//! Random pipelines of LLVM's passes.

use std::fmt;

use airdiff_gen::FuzzRng;
use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{FuncId, Module};

use crate::reach;

/// The most items of one pipeline.
const MAX_ITEMS: u32 = 8;

/// Passes that any function may go through, each with its weight. No list has `iroutliner`, which has changed a result.
const ANYWHERE: &[(u32, &str)] = &[
    (6, "cgscc(inline)"),
    (2, "cgscc(function-attrs,argpromotion)"),
    (2, "ipsccp"),
    (1, "deadargelim"),
    (6, "function(sroa)"),
    (2, "function(mem2reg)"),
    (5, "function(reg2mem)"),
    (6, "function(instcombine<no-verify-fixpoint>)"),
    (2, "function(aggressive-instcombine)"),
    (1, "function(instsimplify)"),
    (1, "function(early-cse<memssa>)"),
    (3, "function(gvn)"),
    (1, "function(sccp)"),
    (1, "function(correlated-propagation)"),
    (1, "function(constraint-elimination)"),
    (2, "function(reassociate)"),
    (1, "function(nary-reassociate)"),
    (2, "function(slsr)"),
    (2, "function(separate-const-offset-from-gep)"),
    (2, "function(separate-const-offset-from-gep<lower-gep>)"),
    (1, "function(div-rem-pairs)"),
    (1, "function(float2int)"),
    (1, "function(bdce)"),
    (1, "function(dse)"),
    (2, "function(memcpyopt)"),
    (2, "function(sink)"),
    (2, "function(speculative-execution)"),
    (1, "function(mldst-motion<split-footer-bb>)"),
    (1, "function(infer-alignment)"),
    (3, "function(scalarizer)"),
    (3, "function(slp-vectorizer)"),
    (3, "function(load-store-vectorizer)"),
    (2, "function(vector-combine)"),
    (2, "function(simplifycfg)"),
    (2, "function(lower-switch)"),
    (1, "function(break-crit-edges)"),
    (1, "function(mergereturn)"),
    (1, "function(lcssa)"),
    (3, "function(loop-mssa(licm))"),
    (2, "function(loop(loop-rotate))"),
    (2, "function(loop(indvars))"),
    (2, "function(loop(loop-idiom))"),
    (3, "function(loop(loop-reduce))"),
    (1, "function(loop(canon-freeze))"),
    (2, "function(loop(loop-unroll-full))"),
];

/// Passes that may move a block into a loop or out of one, or join the arms of a branch. `convergent` does not forbid
/// that, but it changes where lanes rejoin. So these are for functions whose threads do not work together.
const WITHOUT_CONVERGENCE: &[(u32, &str)] = &[
    (3, "default<O1>"),
    (3, "default<O2>"),
    (4, "default<O3>"),
    (2, "default<Oz>"),
    (3, "loop-extract"),
    (1, "partial-inliner"),
    (3, "function(jump-threading)"),
    (1, "function(dfa-jump-threading)"),
    (1, "function(callsite-splitting)"),
    (1, "function(gvn-hoist)"),
    (1, "function(flatten-cfg)"),
    (3, "function(simplifycfg<switch-to-lookup;hoist-common-insts;sink-common-insts;bonus-inst-threshold=4>)"),
    (4, "function(lower-switch,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg)"),
    (2, "function(lower-switch,unify-loop-exits)"),
    (3, "function(loop-unroll<partial;runtime;peeling>)"),
    (2, "function(loop-mssa(simple-loop-unswitch<nontrivial>))"),
    (1, "function(irce)"),
];

/// Options that a pipeline gets one time in two if it has a pass whose name contains the word. Without a target, most
/// of these passes would find that nothing pays.
const TUNING: &[(&str, &[&str])] = &[
    ("inline", &["-inline-threshold=2000"]),
    ("default", &["-inline-threshold=2000"]),
    ("scalarizer", &["-scalarize-load-store"]),
    ("slp-vectorizer", &["-slp-threshold=-100", "-slp-max-reg-size=128", "-slp-min-reg-size=32"]),
    ("loop-unroll<", &["-unroll-count=3"]),
    ("loop-unroll<", &["-unroll-force-peel-count=1"]),
];

/// Options of every pipeline.
const ALWAYS: [&str; 2] = [
    // There is no C library to call.
    "-disable-simplify-libcalls",
    // A test of whether two buffers overlap has no answer in the interpreter.
    "-runtime-check-per-loop-load-elim=0",
];

/// What `opt` is asked to do.
pub(crate) struct Pipeline {
    passes: Vec<&'static str>,
    options: Vec<&'static str>,
}

impl Pipeline {
    /// A pipeline that is sound for this entry point.
    pub fn random(module: &Module, entry: FuncId, rng: &FuzzRng<'_>) -> Self {
        let is_convergent = |id| module.functions[id].intrinsic.is_some_and(Intrinsic::is_convergent);
        let mut menu = ANYWHERE.to_vec();
        if !reach::called_from(module, [entry]).into_iter().any(is_convergent) {
            menu.extend(WITHOUT_CONVERGENCE);
        }
        let passes: Vec<&str> = (0..rng.range(2..=MAX_ITEMS)).map(|_| rng.weighted(&menu)).collect();
        let mut options = Vec::new();
        for &(word, tuning) in TUNING {
            let is_new = !tuning.iter().any(|option| options.contains(option));
            if is_new && passes.iter().any(|pass| pass.contains(word)) && rng.one_in(2) {
                options.extend(tuning);
            }
        }
        Self { passes, options }
    }

    pub fn arguments(&self) -> impl Iterator<Item = String> {
        self.own_arguments().chain(ALWAYS.map(str::to_owned))
    }

    fn own_arguments(&self) -> impl Iterator<Item = String> {
        let passes = format!("-passes={}", self.passes.join(","));
        std::iter::once(passes).chain(self.options.iter().map(|&option| option.to_owned()))
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "opt {}", Vec::from_iter(self.own_arguments()).join(" "))
    }
}
