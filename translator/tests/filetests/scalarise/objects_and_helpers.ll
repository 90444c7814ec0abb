; Objects keep their bytes in other types. A helper takes each piece, and returns a struct of them.

@entry = addrspace(2) constant { i8, i72 } { i8 1, i72 u0x0A0000000000000B0C }

define { i8, i72 } @identity({ i8, i72 } %value) {
  ret { i8, i72 } %value
}

define void @k(ptr addrspace(1) %data) {
  %local = alloca [2 x <2 x ptr>]
  %entry = load { i8, i72 }, ptr addrspace(2) @entry
  %same = call { i8, i72 } @identity({ i8, i72 } %entry)
  %wide = extractvalue { i8, i72 } %same, 1
  store i72 %wide, ptr addrspace(1) %data
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
