(* Coordinate systems, and the formulas of Hisil, Wong, Carter and Dawson (2008) between them.
   Each predicate says that some integers stand for `point a`. *)

needs "group/points.ml";;

prioritize_int();;

let projective = new_definition
 `projective a (x,y,z) <=> ~(z === &0) /\ x === px a * z /\ y === py a * z`;;

let extended = new_definition
 `extended a (x,y,z,t) <=> projective a (x,y,z) /\ t === px a * py a * z`;;

(* The affine coordinates are e / g and h / f. *)
let completed = new_definition
 `completed a (e,f,g,h) <=> ~(f === &0) /\ ~(g === &0) /\ e === px a * g /\ h === py a * f`;;

(* A multiple of ((y + x) / 2, (y - x) / 2, d x y, 1): the form in which tables hold points. *)
let addend = new_definition
 `addend a (p,m,d,w) <=>
    ~(w === &0) /\ p - m === px a * w /\ p + m === py a * w /\ d === d25519 * px a * py a * w`;;

let AFFINE_COMPLETED = prove
 (`!a x y. x === px a /\ y === py a ==> completed a (x,&1,&1,y)`,
  SIMP_TAC[completed; INT_MUL_RID; MODP_SMALL_NONZERO]);;

let COMPLETED_PROJECTIVE = prove
 (`!a e f g h x y z.
     completed a (e,f,g,h) /\ x === e * f /\ y === g * h /\ z === f * g ==> projective a (x,y,z)`,
  REWRITE_TAC[completed; projective] THEN REPEAT GEN_TAC THEN STRIP_TAC THEN
  REPEAT CONJ_TAC THENL
   [MODP_REPLACE_TAC `f * g` [] THEN NONZERO_TAC[]; MODP_TAC[]; MODP_TAC[]]);;

let COMPLETED_EXTENDED = prove
 (`!a e f g h x y z t.
     completed a (e,f,g,h) /\ x === e * f /\ y === g * h /\ z === f * g /\ t === e * h
     ==> extended a (x,y,z,t)`,
  REPEAT STRIP_TAC THEN REWRITE_TAC[extended] THEN
  CONJ_TAC THENL [ASM_MESON_TAC[COMPLETED_PROJECTIVE]; ALL_TAC] THEN
  FIRST_X_ASSUM(STRIP_ASSUME_TAC o GEN_REWRITE_RULE I [completed]) THEN MODP_TAC[]);;

let EXTENDED_ADDEND = prove
 (`!a x y z t p m d w.
     extended a (x,y,z,t) /\ p === y + x /\ m === y - x /\ d === &2 * d25519 * t /\ w === &2 * z
     ==> addend a (p,m,d,w)`,
  REWRITE_TAC[extended; projective; addend] THEN REPEAT GEN_TAC THEN STRIP_TAC THEN CONJ_TAC THENL
   [MODP_REPLACE_TAC `&2 * z` [] THEN NONZERO_TAC[]; REPEAT CONJ_TAC THEN MODP_TAC[]]);;

let ADDEND_NEG = prove
 (`!a p m d w d'. addend a (p,m,d,w) /\ d' === --d ==> addend (--a) (m,p,d',w)`,
  REWRITE_TAC[addend; POINT_NEG] THEN REPEAT GEN_TAC THEN STRIP_TAC THEN ASM_REWRITE_TAC[] THEN
  REPEAT CONJ_TAC THEN ASM_MODP_TAC[]);;

let ADDEND_IDENTITY = prove
 (`!p w. ~(w === &0) /\ &2 * p === w ==> addend (&0) (p,p,&0,w)`,
  REWRITE_TAC[addend; COORDINATES_0] THEN REPEAT GEN_TAC THEN STRIP_TAC THEN ASM_REWRITE_TAC[] THEN
  REPEAT CONJ_TAC THEN ASM_MODP_TAC[]);;

(* The addition law, with numerators and denominators scaled by s and by s'. *)
let COMPLETED_SUM = prove
 (`!s s' a b e f g h.
     ~(s === &0) /\ ~(s' === &0) /\
     e === s * (px a * py b + px b * py a) /\ g === s * (&1 + d25519 * px a * px b * py a * py b) /\
     h === s' * (py a * py b + px a * px b) /\ f === s' * (&1 - d25519 * px a * px b * py a * py b)
     ==> completed (a + b) (e,f,g,h)`,
  REPEAT STRIP_TAC THEN REWRITE_TAC[completed] THEN REPEAT CONJ_TAC THENL
   [MODP_REPLACE_TAC `s' * (&1 - d25519 * px a * px b * py a * py b)` [] THEN
    NONZERO_TAC[SUM_DENOMINATORS];
    MODP_REPLACE_TAC `s * (&1 + d25519 * px a * px b * py a * py b)` [] THEN
    NONZERO_TAC[SUM_DENOMINATORS];
    MODP_TAC[SPEC_ALL SUM_X];
    MODP_TAC[SPEC_ALL SUM_Y]]);;

let ADDITION_FORMULA = prove
 (`!a b x y z t p m d w e f g h.
     extended a (x,y,z,t) /\ addend b (p,m,d,w) /\
     e === (y + x) * p - (y - x) * m /\ f === z * w - t * d /\
     g === z * w + t * d /\ h === (y + x) * p + (y - x) * m
     ==> completed (a + b) (e,f,g,h)`,
  REWRITE_TAC[extended; projective; addend] THEN REPEAT STRIP_TAC THEN
  MATCH_MP_TAC(SPECL [`z * w`; `z * w`] COMPLETED_SUM) THEN NONZERO_TAC[] THEN
  SUBGOAL_THEN `e === y * (p - m) + x * (p + m) /\ h === y * (p + m) + x * (p - m)` MP_TAC THENL
   [CONJ_TAC THEN MODP_TAC[]; ALL_TAC] THEN
  MAP_EVERY (fun tm -> UNDISCH_THEN tm (K ALL_TAC))
   [`e === (y + x) * p - (y - x) * m`; `h === (y + x) * p + (y - x) * m`] THEN
  MAP_EVERY ABBREV_TAC [`difference = p - m`; `total = p + m`] THEN
  REPEAT STRIP_TAC THEN MODP_TAC[]);;

let DOUBLING_FORMULA = prove
 (`!a x y z e f g h.
     projective a (x,y,z) /\
     h === x pow 2 + y pow 2 /\ e === h - (x + y) pow 2 /\
     g === x pow 2 - y pow 2 /\ f === g + &2 * z pow 2
     ==> completed (&2 * a) (e,f,g,h)`,
  REWRITE_TAC[projective; INT_ARITH `&2 * a = a + a`] THEN REPEAT STRIP_TAC THEN
  MATCH_MP_TAC(SPECL [`--(z pow 2)`; `z pow 2`] COMPLETED_SUM) THEN NONZERO_TAC[] THEN
  REPEAT CONJ_TAC THEN MODP_TAC[SPEC `a:int` CURVE_EQUATION]);;

let PROJECTIVE_AFFINE = prove
 (`!a x y z. projective a (x,y,z) ==> point a = (field_div x z,field_div y z)`,
  REWRITE_TAC[projective; POINT_COORDINATES; PAIR_EQ] THEN REPEAT STRIP_TAC THEN
  CONV_TAC SYM_CONV THEN MATCH_MP_TAC FIELD_DIV_UNIQUE THEN ASM_REWRITE_TAC[COORDINATE_BOUNDS]);;

(* On the curve, y = 1 forces x = 0. *)
let IDENTITY_IFF_Y = prove
 (`!a. point a = point(&0) <=> py a === &1`,
  GEN_TAC THEN REWRITE_TAC[POINT_COORDINATES; PAIR_EQ; COORDINATES_0] THEN
  EQ_TAC THEN SIMP_TAC[MODP_REFL] THEN DISCH_TAC THEN
  SUBGOAL_THEN `(d25519 * py a pow 2 + &1) * px a pow 2 === &0` MP_TAC THENL
   [MODP_TAC[SPEC `a:int` CURVE_EQUATION]; NONZERO_TAC[CURVE_DENOMINATOR]] THEN
  REPEAT STRIP_TAC THEN MATCH_MP_TAC MODP_IMP_EQ THEN ASM_REWRITE_TAC[COORDINATE_BOUNDS] THEN
  REWRITE_TAC[P25519_VALUE] THEN CONV_TAC INT_REDUCE_CONV);;

let PROJECTIVE_IS_IDENTITY = prove
 (`!a x y z. projective a (x,y,z) ==> (point a = point(&0) <=> x === &0 /\ y - z === &0)`,
  REWRITE_TAC[projective] THEN REPEAT STRIP_TAC THEN EQ_TAC THENL
   [REWRITE_TAC[POINT_COORDINATES; PAIR_EQ; COORDINATES_0] THEN
    DISCH_THEN(CONJUNCTS_THEN SUBST_ALL_TAC) THEN CONJ_TAC THEN MODP_TAC[];
    REWRITE_TAC[IDENTITY_IFF_Y] THEN
    DISCH_THEN(fun th -> MODP_SCALE_TAC `z:int` [] THEN MODP_TAC[CONJUNCT2 th])]);;
