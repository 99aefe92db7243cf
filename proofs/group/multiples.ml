(* Computes multiples of B inside the logic, in the form that the tables hold. Each sum is found
   outside the logic and checked with six products. *)

needs "group/formulas.ml";;

prioritize_int();;

let base_multiple = new_definition
 `base_multiple n (p,m,d) <=> addend (&n * base_log) (&p,&m,&d,&1)`;;

(* With d = -121665 / 121666, a product by d is two short ones. *)
let AFFINE_ADDEND = prove
 (`!a p m d. p - m === px a /\ p + m === py a /\ &121666 * d + &121665 * (p - m) * (p + m) === &0
             ==> addend a (p,m,d,&1)`,
  REPEAT STRIP_TAC THEN REWRITE_TAC[addend; INT_MUL_RID] THEN NONZERO_TAC[] THEN
  MODP_SCALE_TAC `&121666` [MODP_DECIDE_CONV[] `&121666 === &0`] THEN
  MODP_COMBINE_TAC
   [`&1`,ASSUME `&121666 * d + &121665 * (p - m) * (p + m) === &0`;
    `--(px a * py a)`,D25519_FRACTION;
    `-- &121665 * (p + m)`,ASSUME `p - m === px a`;
    `-- &121665 * px a`,ASSUME `p + m === py a`] THEN
  MODP_TAC[]);;

let AFFINE_ADDEND_SUM = prove
 (`!a b p1 m1 d1 p2 m2 d2 p m d.
     addend a (p1,m1,d1,&1) /\ addend b (p2,m2,d2,&1)
     ==> p1 * p2 === pp ==> m1 * m2 === mm ==> &121666 * d1 * d2 === c
     ==> (p - m) * (&121665 - c) - &243330 * (pp - mm) === &0
     ==> (p + m) * (&121665 + c) - &243330 * (pp + mm) === &0
     ==> &121666 * d + &121665 * (p - m) * (p + m) === &0
     ==> addend (a + b) (p,m,d,&1)`,
  let coordinates = map (ONCE_REWRITE_RULE[MODP_SYM] o ASSUME)
   [`p1 - m1 === px a`; `p1 + m1 === py a`; `p2 - m2 === px b`; `p2 + m2 === py b`] in
  let fraction sign =
    MODP_COMBINE_TAC
     [mk_binop `int_mul` sign `d25519 * px a * px b * py a * py b`,D25519_FRACTION] in
  REPEAT GEN_TAC THEN GEN_REWRITE_TAC (LAND_CONV o BINOP_CONV) [addend] THEN
  REWRITE_TAC[INT_MUL_RID] THEN STRIP_TAC THEN
  REPLICATE_TAC 3 (DISCH_THEN(ASSUME_TAC o ONCE_REWRITE_RULE[MODP_SYM])) THEN
  SUBGOAL_THEN
   `completed (a + b) (&243330 * (pp - mm),&121665 + c,&121665 - c,&243330 * (pp + mm))`
  MP_TAC THENL
   [MATCH_MP_TAC(SPECL [`&121665`; `&121665`] COMPLETED_SUM) THEN
    REWRITE_TAC[MODP_DECIDE_CONV[] `&121665 === &0`] THEN
    MAP_EVERY ASSUME_TAC coordinates THEN REPEAT CONJ_TAC THENL
     [ALL_TAC; fraction `-- &1`; ALL_TAC; fraction `&1`] THEN MODP_TAC[];
    POP_ASSUM_LIST(K ALL_TAC) THEN REWRITE_TAC[completed] THEN STRIP_TAC THEN
    REWRITE_TAC[MODP_SUB_0] THEN REPEAT STRIP_TAC THEN
    MATCH_MP_TAC AFFINE_ADDEND THEN ASM_REWRITE_TAC[] THEN CONJ_TAC THENL
     [MODP_SCALE_TAC `&121665 - c` []; MODP_SCALE_TAC `&121665 + c` []] THEN
    ASM_MESON_TAC[MODP_TRANS; INT_MUL_SYM]]);;

(* Discharges antecedents `x === value` by evaluation. A variable on the right gets x's value. *)
let rec EVALUATE_ANTECEDENTS th =
  if not(is_imp(concl th)) then th else
  let antecedent = lhand(concl th) in
  let value = MODP_EVALUATE [] (lhand antecedent) in
  let right = rand antecedent in
  EVALUATE_ANTECEDENTS(MP (if is_var right then INST [rand(concl value),right] th else th) value);;

let d25519_num = modp_value D25519_MODP;;

let addend_of_affine (x,y) =
  [modp_quotient (y +/ x) num_2; modp_quotient (y -/ x) num_2; modp_reduce(d25519_num */ x */ y)];;

(* The numerals n, p, m and d of `base_multiple n (p,m,d)`. *)
let dest_base_multiple th = lhand(concl th)::striplist dest_pair (rand(concl th));;

let BASE_MULTIPLE_1 =
  let x,y = (dest_intconst F_F dest_intconst) (dest_pair(rand(concl base_point))) in
  let entry = end_itlist (curry mk_pair) (map mk_numeral (addend_of_affine(x,y))) in
  prove(mk_comb(`base_multiple 1`,entry),
    REWRITE_TAC[base_multiple; INT_MUL_LID] THEN MATCH_MP_TAC AFFINE_ADDEND THEN
    REWRITE_TAC[px; py; GSYM BASE_LOG; base_point] THEN MODP_DECIDE_TAC[]);;

let BASE_MULTIPLE_SUM_RULE =
  let logs = prove(`&m * b + &n * b = &(m + n) * b`,
    REWRITE_TAC[GSYM INT_OF_NUM_ADD; INT_ADD_RDISTRIB]) in
  let lemma = REWRITE_RULE[logs; GSYM base_multiple]
   (SPECL [`&n1 * base_log`; `&n2 * base_log`; `&p1`; `&m1`; `&d1`; `&p2`; `&m2`; `&d2`;
           `&p`; `&m`; `&d`] AFFINE_ADDEND_SUM) in
  let variables = map (fun name -> mk_var(name,`:num`))
   ["n1"; "p1"; "m1"; "d1"; "n2"; "p2"; "m2"; "d2"; "p"; "m"; "d"] in
  let affine [_; p; m; _] = dest_numeral p -/ dest_numeral m,dest_numeral p +/ dest_numeral m in
  fun th1 th2 ->
    let first = dest_base_multiple th1 and second = dest_base_multiple th2 in
    let x1,y1 = affine first and x2,y2 = affine second in
    let c = d25519_num */ x1 */ x2 */ y1 */ y2 in
    let sum = addend_of_affine(modp_quotient (x1 */ y2 +/ x2 */ y1) (num_1 +/ c),
                               modp_quotient (y1 */ y2 +/ x1 */ x2) (num_1 -/ c)) in
    let instance = INST (zip (first @ second @ map mk_numeral sum) variables) lemma in
    CONV_RULE(LAND_CONV NUM_ADD_CONV) (EVALUATE_ANTECEDENTS(MP instance (CONJ th1 th2)));;

(* Proves `base_multiple n (p,m,d)` for n > 0, with p, m and d reduced. Results are kept, and n is
   split at its lowest digit in base 32, or else in base 2, so a table costs one sum per entry. *)
let BASE_MULTIPLE_RULE =
  let known = Hashtbl.create 2048 in
  Hashtbl.add known "1" BASE_MULTIPLE_1;
  let rec lowest_digit base n =
    if mod_num n base >/ num_0 then mod_num n base
    else base */ lowest_digit base (quo_num n base) in
  let rec multiple n =
    match Hashtbl.find_opt known (string_of_num n) with
      Some th -> th
    | None ->
        let part =
          find (fun part -> part </ n)
            [lowest_digit (num 32) n; lowest_digit num_2 n; quo_num n num_2] in
        let th = BASE_MULTIPLE_SUM_RULE (multiple(n -/ part)) (multiple part) in
        Hashtbl.add known (string_of_num n) th;
        th in
  multiple;;

let BASE_MULTIPLE_AFFINE = prove
 (`base_multiple n (p,m,d)
   ==> point_mul n base_point = ((&p - &m) rem &p25519,(&p + &m) rem &p25519)`,
  REWRITE_TAC[base_multiple; addend; BASE_LOG; POINT_MUL; INT_MUL_RID; GSYM REM_EQ_MODP] THEN
  SIMP_TAC[POINT_COORDINATES; INT_REM_LT; COORDINATE_BOUNDS]);;

(* Evaluates `point_mul n base_point` for a numeral n > 0. *)
let BASE_MUL_CONV tm =
  let th = MATCH_MP BASE_MULTIPLE_AFFINE (BASE_MULTIPLE_RULE(dest_numeral(lhand tm))) in
  CONV_RULE(RAND_CONV(BINOP_CONV(REM_P25519_CONV[]))) th;;
