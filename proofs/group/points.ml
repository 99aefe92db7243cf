(* The group is cyclic of order 8L, so we name each point by a logarithm: `point a` is a times a
   generator, with coordinates `px a` and `py a`. Sums and multiples of points, torsion included,
   then become arithmetic on integers modulo 8L. *)

needs "group/library.ml";;

prioritize_int();;

let point = new_definition `point a = group_zpow edwards25519_group EE_25519 a`;;
let px = new_definition `px a = FST(point a)`;;
let py = new_definition `py a = SND(point a)`;;

let POINT_COORDINATES = prove(`!a. point a = (px a,py a)`,REWRITE_TAC[px; py]);;

let GENERATOR_IN_CARRIER = FULLGENERATOR_IN_GROUP_CARRIER_EDWARDS25519;;

let ON_CURVE_IFF_POINT = prove
 (`!P. on_curve P <=> ?a. P = point a`,
  MP_TAC(MATCH_MP CARRIER_SUBGROUP_GENERATED_BY_SING GENERATOR_IN_CARRIER) THEN
  REWRITE_TAC[GENERATED_EDWARDS25519_GROUP; ON_CURVE_LIBRARY; point] THEN SET_TAC[]);;

let POINT_ON_CURVE = prove(`!a. on_curve(point a)`,MESON_TAC[ON_CURVE_IFF_POINT]);;

let POINT_EQ = prove
 (`!a b. point a = point b <=> (a == b) (mod (&8 * &l25519))`,
  SIMP_TAC[point; GROUP_ZPOW_EQ; GENERATOR_IN_CARRIER] THEN
  REWRITE_TAC[GROUP_ELEMENT_ORDER_EDWARDS25519_EE25519; LIBRARY_CONSTANTS; INT_OF_NUM_MUL]);;

let POINT_0 = prove(`point(&0) = (&0,&1)`,REWRITE_TAC[point; GROUP_ZPOW_0; IDENTITY_LIBRARY]);;

let POINT_ADD = prove
 (`!a b. point_add (point a) (point b) = point(a + b)`,
  SIMP_TAC[POINT_ADD_LIBRARY; POINT_ON_CURVE] THEN
  SIMP_TAC[point; GROUP_ZPOW_ADD; GENERATOR_IN_CARRIER]);;

let POINT_MUL = prove
 (`!n a. point_mul n (point a) = point(&n * a)`,
  INDUCT_TAC THEN ASM_REWRITE_TAC[point_mul; INT_MUL_LZERO; POINT_0; POINT_ADD] THEN
  GEN_TAC THEN AP_TERM_TAC THEN REWRITE_TAC[GSYM INT_OF_NUM_SUC] THEN INT_ARITH_TAC);;

let POINT_NEG = prove
 (`!a. px(--a) = --(px a) rem &p25519 /\ py(--a) = py a`,
  REWRITE_TAC[GSYM PAIR_EQ; GSYM NEGATION_LIBRARY; GSYM POINT_COORDINATES] THEN
  SIMP_TAC[point; GROUP_ZPOW_NEG; GENERATOR_IN_CARRIER]);;

(* The logarithm of B. *)
let BASE_LOG = new_specification ["base_log"] (prove
 (`?b. base_point = point b`,
  REWRITE_TAC[GSYM ON_CURVE_IFF_POINT; ON_CURVE_LIBRARY] THEN
  MESON_TAC[GENERATOR_IN_GROUP_CARRIER_EDWARDS25519; LIBRARY_CONSTANTS]));;

let BASE_MULTIPLES_EQ = prove
 (`!m n. point(m * base_log) = point(n * base_log) <=> (m == n) (mod &l25519)`,
  ONCE_REWRITE_TAC[INT_MUL_SYM] THEN SIMP_TAC[point; GROUP_ZPOW_MUL; GENERATOR_IN_CARRIER] THEN
  REWRITE_TAC[GSYM point; GSYM BASE_LOG] THEN
  SIMP_TAC(GROUP_ZPOW_EQ::map (REWRITE_RULE[LIBRARY_CONSTANTS])
   [GROUP_ELEMENT_ORDER_EDWARDS25519_E25519; GENERATOR_IN_GROUP_CARRIER_EDWARDS25519]));;

(* The same facts, about coordinates. *)

let COORDINATES_0 = REWRITE_RULE[POINT_COORDINATES; PAIR_EQ] POINT_0;;

let COORDINATES_ON_CURVE = REWRITE_RULE[POINT_COORDINATES] POINT_ON_CURVE;;

let COORDINATE_BOUNDS = prove
 (`!a. &0 <= px a /\ px a < &p25519 /\ &0 <= py a /\ py a < &p25519`,
  REWRITE_TAC[REWRITE_RULE[on_curve] COORDINATES_ON_CURVE]);;

let CURVE_EQUATION = prove
 (`!a. --(px a pow 2) + py a pow 2 === &1 + d25519 * px a pow 2 * py a pow 2`,
  REWRITE_TAC[modp; REWRITE_RULE[on_curve] COORDINATES_ON_CURVE]);;

let SUM_DENOMINATORS = prove
 (`!a b. ~(&1 + d25519 * px a * px b * py a * py b === &0) /\
         ~(&1 - d25519 * px a * px b * py a * py b === &0)`,
  SIMP_TAC[DENOMINATORS_NONZERO; COORDINATES_ON_CURVE]);;

let SUM_X,SUM_Y = (CONJ_PAIR o prove)
 (`(!a b. px(a + b) * (&1 + d25519 * px a * px b * py a * py b) === px a * py b + px b * py a) /\
   (!a b. py(a + b) * (&1 - d25519 * px a * px b * py a * py b) === py a * py b + px a * px b)`,
  REWRITE_TAC[GSYM(REWRITE_RULE[POINT_COORDINATES; point_add; PAIR_EQ] POINT_ADD)] THEN
  SIMP_TAC[FIELD_DIV_MUL; SUM_DENOMINATORS]);;

(* The denominator of x^2 = (y^2 - 1) / (d y^2 + 1). *)
let CURVE_DENOMINATOR = prove
 (`!a. ~(d25519 * py a pow 2 + &1 === &0)`,
  REPEAT STRIP_TAC THEN
  SUBGOAL_THEN `d25519 + &1 === &0` MP_TAC THENL
   [ASM_MODP_TAC[SPEC `a:int` CURVE_EQUATION]; MODP_DECIDE_TAC[D25519_MODP]]);;
