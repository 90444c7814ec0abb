//! The objects that instructions access.

use airdiff_interp::Target;
use airlift_air::ir::{FuncId, GlobalId, InstId};

use crate::kernel::Kernel;

#[test]
fn each_access_names_its_operand_and_the_objects_that_it_reached() {
    let body = "%v = alloca ptr addrspace(1)
        %odd = trunc i32 %id to i1
        %either = select i1 %odd, ptr addrspace(1) %from, ptr addrspace(1) %to
        store ptr addrspace(1) %either, ptr %v
        %x = load i32, ptr addrspace(1) %either
        store i32 %x, ptr addrspace(3) %mine
        call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %to, ptr %v, i64 1, i1 false)
        call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %to, ptr %v, i64 0, i1 false)
        call i32 @air.atomic.local.add.u.i32(ptr addrspace(3) %scratch, i32 1, i32 0, i32 1, i1 true)
        %beyond = getelementptr i32, ptr addrspace(1) %in, i32 2
        %unused = load i32, ptr addrspace(1) %beyond";
    let mut kernel = Kernel::new(2, body).words(&[1, 2]);
    kernel.launch.threadgroup_memory.insert(0, 16);
    let touches = kernel.program.touches(&kernel.launch, &kernel.settings).unwrap();
    let variable = Target::Alloca(FuncId::from_u32(0), InstId::from_u32(3));
    assert_eq!(
        touches.iter().map(|it| (it.instruction.as_u32(), it.operand, it.target)).collect::<Vec<_>>(),
        [
            (6, 1, variable),
            (7, 0, Target::Buffer(0)),
            (7, 0, Target::Buffer(1)),
            (8, 1, Target::Global(GlobalId::from_u32(0))),
            (9, 0, Target::Buffer(1)),
            (9, 1, variable),
            (11, 0, Target::Threadgroup(0)),
        ]
    );
}
