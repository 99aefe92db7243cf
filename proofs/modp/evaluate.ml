(* Evaluation of closed integer expressions modulo p, inside the logic. Each product is reduced at
   once with 2^255 = 19, so that a step costs one 255-bit multiplication. *)

needs "modp/congruence.ml";;

let p25519_num = dest_numeral(rand(concl P25519_VALUE));;

(* Arithmetic outside the logic, to find values that are then checked. *)
let modp_reduce x = mod_num x p25519_num;;

let modp_quotient a b =
  let rec power x e =
    if e =/ num_0 then num_1 else
    let half = power (modp_reduce(x */ x)) (quo_num e num_2) in
    if mod_num e num_2 =/ num_0 then half else modp_reduce(x */ half) in
  modp_reduce(a */ power b (p25519_num -/ num_2));;

(* The n of `x === &n`. *)
let modp_value th = dest_numeral(rand(rand(concl th)));;

(* Proves `tm = numeral` for sums and products of numerals. *)
let rec NUM_SUM_PRODUCT_CONV tm =
  match tm with
    Comb(Comb(Const("+",_),_),_) -> (BINOP_CONV NUM_SUM_PRODUCT_CONV THENC NUM_ADD_CONV) tm
  | Comb(Comb(Const("*",_),_),_) -> (BINOP_CONV NUM_SUM_PRODUCT_CONV THENC NUM_MULT_CONV) tm
  | _ -> REFL tm;;

(* Discharges the antecedent of `a = b ==> c`, where a and b are such sums and products. *)
let DISCHARGE_EQUATION th =
  let a,b = dest_eq(lhand(concl th)) in
  MP th (TRANS (NUM_SUM_PRODUCT_CONV a) (SYM(NUM_SUM_PRODUCT_CONV b)));;

(* From `x === &m` and `y === &n`, these prove `x * y === &r` and so on, with r < p. *)
let MODP_MUL_RULE,MODP_ADD_RULE,MODP_SUB_RULE =
  let lemma statement = CONV_RULE NUM_REDUCE_CONV (prove(statement,
    REWRITE_TAC[modp; P25519_VALUE] THEN CONV_TAC NUM_REDUCE_CONV THEN
    REWRITE_TAC[GSYM INT_OF_NUM_CLAUSES] THEN
    SUBST1_TAC(SYM(INT_REDUCE_CONV(mk_binop `int_add` (mk_intconst p25519_num) `&19:int`))) THEN
    SPEC_TAC(mk_intconst p25519_num,`p:int`) THEN INTEGER_TAC)) in
  let variables = [`m:num`; `n:num`; `q:num`; `r:num`] and x_tm = `x:int` and y_tm = `y:int` in
  let rule statement operation =
    let th = lemma statement in
    fun x y ->
      let m = modp_value x and n = modp_value y in
      let result = operation m n in
      let r = modp_reduce result in
      let q = abs_num(quo_num (result -/ r) p25519_num) in
      let numerals = [rand(rand(concl x)); rand(rand(concl y)); mk_numeral q; mk_numeral r] in
      let values = [lhand(concl x),x_tm; lhand(concl y),y_tm] @ zip numerals variables in
      DISCHARGE_EQUATION(MP (MP (INST values th) x) y) in
  rule `x === &m ==> y === &n ==> m * n + 19 * q = r + 2 EXP 255 * q ==> x * y === &r` ( */ ),
  rule `x === &m ==> y === &n ==> m + n + 19 * q = r + 2 EXP 255 * q ==> x + y === &r` ( +/ ),
  rule `x === &m ==> y === &n ==> m + 2 EXP 255 * q = r + n + 19 * q ==> x - y === &r` ( -/ );;

(* From `x === &m` and a natural number e, proves `x pow e === &r`. *)
let MODP_POW_RULE =
  let zero = prove(`!x:int. x pow 0 === &1`,REWRITE_TAC[INT_POW; MODP_REFL])
  and double = prove
   (`x pow n * x pow n === r ==> x pow (n + n) === r`,REWRITE_TAC[INT_POW_ADD])
  and successor = prove(`x * x pow n === r ==> x pow (SUC n) === r`,REWRITE_TAC[INT_POW]) in
  let finish lemma th = CONV_RULE(LAND_CONV(RAND_CONV NUM_RED_CONV)) (MATCH_MP lemma th) in
  let rec power x e =
    if e =/ num_0 then SPEC (lhand(concl x)) zero
    else if mod_num e num_2 =/ num_1
    then finish successor (MODP_MUL_RULE x (power x (e -/ num_1)))
    else let half = power x (quo_num e num_2) in finish double (MODP_MUL_RULE half half) in
  power;;

(* Proves `tm === &r`. Atoms take their values from the known theorems `atom === &n`, to which
   each result is added. *)
let MODP_EVALUATE =
  let negate = MODP_RULE `&0 - x === r ==> --x === r`
  and reduce = prove(`x === r ==> x rem &p25519 === r`,REWRITE_TAC[MODP_REM])
  and zero = SPEC `&0:int` MODP_REFL in
  fun known ->
    let known = ref known in
    let rec evaluate tm =
      match filter (fun th -> lhand(concl th) = tm) (!known) with
        th::_ -> th
      | [] -> let th = compute tm in known := th::(!known); th
    and compute tm =
      match tm with
        Comb(Comb(Const("int_add",_),x),y) -> MODP_ADD_RULE (evaluate x) (evaluate y)
      | Comb(Comb(Const("int_sub",_),x),y) -> MODP_SUB_RULE (evaluate x) (evaluate y)
      | Comb(Comb(Const("int_mul",_),x),y) -> MODP_MUL_RULE (evaluate x) (evaluate y)
      | Comb(Comb(Const("int_pow",_),x),e) -> MODP_POW_RULE (evaluate x) (dest_numeral e)
      | Comb(Const("int_neg",_),x) -> MATCH_MP negate (MODP_SUB_RULE zero (evaluate x))
      | Comb(Comb(Const("rem",_),x),_) -> MATCH_MP reduce (evaluate x)
      | Comb(Const("int_of_num",_),n) when is_numeral n -> SPEC tm MODP_REFL
      | _ -> failwith("MODP_EVALUATE: no value for " ^ string_of_term tm) in
    evaluate;;

(* Decides a closed congruence. *)
let MODP_DECIDE_CONV =
  let lemma = prove
   (`x - y === &r ==> r < p25519 ==> (x === y <=> r = 0)`,
    REPEAT STRIP_TAC THEN TRANS_TAC EQ_TRANS `&r === &0` THEN CONJ_TAC THENL
     [UNDISCH_TAC `x - y === &r` THEN REWRITE_TAC[modp] THEN INTEGER_TAC;
      ASM_SIMP_TAC[GSYM REM_EQ_MODP; INT_OF_NUM_REM; MOD_LT; MOD_0; INT_OF_NUM_EQ]]) in
  let lemma = REWRITE_RULE[P25519_VALUE] lemma and subtract = `int_sub` in
  fun known tm ->
    let difference = mk_binop subtract (lhand(check is_modp tm)) (rand tm) in
    let th = MATCH_MP lemma (MODP_EVALUATE known difference) in
    CONV_RULE(RAND_CONV NUM_EQ_CONV) (MP th (EQT_ELIM(NUM_LT_CONV(lhand(concl th)))));;

let MODP_DECIDE_TAC known =
  CONV_TAC(ONCE_DEPTH_CONV(MODP_DECIDE_CONV known)) THEN REWRITE_TAC[];;

(* Evaluates `x rem &p25519`. *)
let REM_P25519_CONV =
  let lemma = prove
   (`x === &r ==> r < p25519 ==> x rem &p25519 = &r`,
    SIMP_TAC[GSYM REM_EQ_MODP; INT_OF_NUM_REM; MOD_LT]) in
  fun known ->
    let evaluate = MODP_EVALUATE known in
    fun tm ->
      let th = MATCH_MP lemma (evaluate(fst(dest_binary "rem" tm))) in
      MP th (EQT_ELIM((RAND_CONV(K P25519_VALUE) THENC NUM_LT_CONV) (lhand(concl th))));;
