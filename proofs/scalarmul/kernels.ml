(* A theorem for each kernel's slot program. X25519_KERNEL is in ladder.ml, X25519_BASE_KERNEL and
   ED25519_BASE_KERNEL in fixed_base.ml, VERIFY_VARTIME_KERNEL in verification.ml, and the short
   ones here. *)

needs "scalarmul/fixed_base.ml";;
needs "scalarmul/ladder.ml";;
needs "scalarmul/verification.ml";;

prioritize_int();;

let SCALAR_REDUCE_KERNEL = prove
 (slots
  `!n m. value m IN0 8 = &n
         ==> wp scalar_reduce_kernel_program
              (\m'. value m' OUT 4 = &(n MOD l25519) /\
                    value m' IN0 (SCALAR_SCRATCH_END - IN0) = &0) m`,
  REPEAT STRIP_TAC THEN RUN_TAC[RETURN_SCALAR] THEN ASM_REWRITE_TAC[GSYM INT_OF_NUM_REM] THEN
  AP_THM_TAC THEN AP_TERM_TAC THEN UNDISCH_TAC(slots `value m IN0 8 = &n`) THEN VALUES_ARITH_TAC);;

let SCALAR_MULADD_KERNEL = prove
 (slots
  `!a b c m.
     value m IN0 4 = &a /\ value m IN1 4 = &b /\ value m IN2 4 = &c
     ==> wp scalar_muladd_kernel_program
          (\m'. value m' OUT 4 = &((a * b + c) MOD l25519) /\
                value m' IN0 (SCALAR_SCRATCH_END - IN0) = &0) m`,
  REPEAT STRIP_TAC THEN RUN_TAC[RETURN_SCALAR] THEN
  ASM_REWRITE_TAC[INT_OF_NUM_MUL; INT_OF_NUM_ADD; INT_OF_NUM_REM]);;

let INVERT_KERNEL = prove
 (slots
  `!x m. value m IN0 4 = &x
         ==> wp invert_kernel_program
              (\m'. value m' OUT 4 = field_div (&1) (&x) /\
                    value m' IN0 (POINT_SCRATCH_END - IN0) = &0) m`,
  REPEAT STRIP_TAC THEN RUN_TAC[RETURN_QUOTIENT] THEN ASM_REWRITE_TAC[]);;

let DECODE_VARTIME_KERNEL = prove
 (slots
  `!a r m.
     value m IN0 4 = &a /\ value m IN1 4 = &r
     ==> wp decode_vartime_kernel_program
          (\m'. decoded a (value m' POINT0_OK 1) (value m' POINT0_X 4,value m' POINT0_Y 4) /\
                decoded r (value m' POINT1_OK 1) (value m' POINT1_X 4,value m' POINT1_Y 4)) m`,
  REPEAT STRIP_TAC THEN RUN_TAC[SPECL [`a:num`; `r:num`] DECODE_PAIR] THEN ASM_REWRITE_TAC[]);;
