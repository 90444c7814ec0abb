; Thread 0 divides the least integer by -1, which spoils only its own results.
target triple = "air64_v29-apple-macosx27.0.0"

define void @least_integer_over_minus_one(ptr addrspace(1) %in8, ptr addrspace(1) %in16, ptr addrspace(1) %in32, ptr addrspace(1) %in64, i32 %id) {
entry:
  %from8 = getelementptr inbounds <2 x i8>, ptr addrspace(1) %in8, i32 %id
  %pair8 = load <2 x i8>, ptr addrspace(1) %from8
  %x8 = extractelement <2 x i8> %pair8, i32 0
  %y8 = extractelement <2 x i8> %pair8, i32 1
  %quotient8 = sdiv i8 %x8, %y8
  %remainder8 = srem i8 %x8, %y8
  %half8 = insertelement <2 x i8> poison, i8 %quotient8, i32 0
  %both8 = insertelement <2 x i8> %half8, i8 %remainder8, i32 1
  store <2 x i8> %both8, ptr addrspace(1) %from8
  %from16 = getelementptr inbounds <2 x i16>, ptr addrspace(1) %in16, i32 %id
  %pair16 = load <2 x i16>, ptr addrspace(1) %from16
  %x16 = extractelement <2 x i16> %pair16, i32 0
  %y16 = extractelement <2 x i16> %pair16, i32 1
  %quotient16 = sdiv i16 %x16, %y16
  %remainder16 = srem i16 %x16, %y16
  %half16 = insertelement <2 x i16> poison, i16 %quotient16, i32 0
  %both16 = insertelement <2 x i16> %half16, i16 %remainder16, i32 1
  store <2 x i16> %both16, ptr addrspace(1) %from16
  %from32 = getelementptr inbounds <2 x i32>, ptr addrspace(1) %in32, i32 %id
  %pair32 = load <2 x i32>, ptr addrspace(1) %from32
  %x32 = extractelement <2 x i32> %pair32, i32 0
  %y32 = extractelement <2 x i32> %pair32, i32 1
  %quotient32 = sdiv i32 %x32, %y32
  %remainder32 = srem i32 %x32, %y32
  %half32 = insertelement <2 x i32> poison, i32 %quotient32, i32 0
  %both32 = insertelement <2 x i32> %half32, i32 %remainder32, i32 1
  store <2 x i32> %both32, ptr addrspace(1) %from32
  %from64 = getelementptr inbounds <2 x i64>, ptr addrspace(1) %in64, i32 %id
  %pair64 = load <2 x i64>, ptr addrspace(1) %from64
  %x64 = extractelement <2 x i64> %pair64, i32 0
  %y64 = extractelement <2 x i64> %pair64, i32 1
  %quotient64 = sdiv i64 %x64, %y64
  %remainder64 = srem i64 %x64, %y64
  %half64 = insertelement <2 x i64> poison, i64 %quotient64, i32 0
  %both64 = insertelement <2 x i64> %half64, i64 %remainder64, i32 1
  store <2 x i64> %both64, ptr addrspace(1) %from64
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @least_integer_over_minus_one, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5, !6, !7}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_name", !"uint", !"air.arg_name", !"in8"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_name", !"uint", !"air.arg_name", !"in16"}
!5 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_name", !"uint", !"air.arg_name", !"in32"}
!6 = !{i32 3, !"air.buffer", !"air.location_index", i32 3, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_name", !"uint", !"air.arg_name", !"in64"}
!7 = !{i32 4, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
