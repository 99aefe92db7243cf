(* Linear arithmetic on integers, with any number of divisions by constants. HOL Light's
   INT_ARITH_TAC expands only one. *)

prioritize_int();;

let is_constant_division tm =
  (is_binary "div" tm || is_binary "rem" tm) && frees(rand tm) = [] &&
  is_intconst(rand(concl(INT_REDUCE_CONV(rand tm))));;

(* Replaces x div n and x rem n with variables, outermost first. *)
let EXPAND_DIVISION_TAC : tactic = fun (_,w as goal) ->
  let tm = find_term is_constant_division w in
  let x = lhand tm and n = rand tm in
  let th = SPECL [x; n] INT_DIVISION in
  let forget operation = SPEC_TAC(mk_binop operation x n,genvar `:int`) THEN GEN_TAC in
  (MP_TAC(MP th (EQT_ELIM(INT_REDUCE_CONV(lhand(concl th))))) THEN
   forget `(div)` THEN forget `(rem)`) goal;;

let LINEAR_TAC : tactic = fun goal ->
  try (REPEAT GEN_TAC THEN REPEAT EXPAND_DIVISION_TAC THEN INT_ARITH_TAC) goal
  with Failure _ -> failwith "LINEAR_TAC: not a consequence of linear arithmetic";;

let ASM_LINEAR_TAC =
  POP_ASSUM_LIST(MAP_EVERY MP_TAC o filter (not o is_forall o concl)) THEN LINEAR_TAC;;
