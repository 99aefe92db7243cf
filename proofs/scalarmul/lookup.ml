(* Looking up a signed digit's multiple of B. *)

needs "scalarmul/table.ml";;
needs "group/addition.ml";;

prioritize_int();;

let TABLE_LOOKUP = prove
 (`!e a x y z.
     e < 1073 /\ a = &(table_multiple e) * base_log /\
     x = &12 * &e /\ y = &12 * &e + &4 /\ z = &12 * &e + &8
     ==> table_entry a (element table x,element table y,element table z,&1)`,
  REPEAT STRIP_TAC THEN MP_TAC(SPEC `e:num` TABLE_MULTIPLES) THEN
  ASM_REWRITE_TAC[INT_OF_NUM_MUL; INT_OF_NUM_ADD; ELEMENT; table_entry; tight] THEN
  SIMP_TAC[GSYM INT_OF_NUM_MUL] THEN INT_ARITH_TAC);;

let SIGNED_DIGIT = prove
 (`!d negative j. d = (if negative = &0 then j else --j)
   ==> !x. with_sign negative (j * x) = d * x`,
  REWRITE_TAC[with_sign] THEN REPEAT STRIP_TAC THEN ASM_REWRITE_TAC[] THEN INT_ARITH_TAC);;
