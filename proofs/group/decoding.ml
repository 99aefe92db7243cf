(* Recovering x from y, as in RFC 8032 section 5.1.3 but with the shorter candidate root
   x = u (u v)^((p - 5) / 8); and how decoding relates to encoding. *)

needs "group/points.ml";;

prioritize_int();;

(* x^2 = u / v, where u = y^2 - 1 and v = d y^2 + 1. *)
let solves_curve = new_definition
 `solves_curve x y <=> (d25519 * y pow 2 + &1) * x pow 2 === y pow 2 - &1`;;

let ON_CURVE_SOLVES = prove
 (`!x y. on_curve (x,y) <=>
         &0 <= x /\ x < &p25519 /\ &0 <= y /\ y < &p25519 /\ solves_curve x y`,
  REPEAT GEN_TAC THEN REWRITE_TAC[on_curve; solves_curve] THEN REPLICATE_TAC 4 AP_TERM_TAC THEN
  REWRITE_TAC[modp] THEN INTEGER_TAC);;

let SOLVES_CURVE_REM = prove
 (`!x y. solves_curve x y ==> on_curve (x rem &p25519,y rem &p25519)`,
  REWRITE_TAC[ON_CURVE_SOLVES; REM_P25519_BOUNDS; solves_curve] THEN
  REPEAT STRIP_TAC THEN ASM_MODP_TAC[]);;

(* If there is a root r, then u v = (v r)^2, and Fermat makes (u v)^((p - 1) / 4) = 1 or -1. *)
let CANDIDATE_ROOT = prove
 (`!r u v x. v * r pow 2 === u /\ x === u * (u * v) pow (2 EXP 252 - 3)
             ==> v * x pow 2 === u \/ v * x pow 2 === --u`,
  REPEAT GEN_TAC THEN GEN_REWRITE_TAC (LAND_CONV o LAND_CONV) [MODP_SYM] THEN
  ABBREV_TAC `w = (u * v) pow (2 EXP 252 - 3)` THEN STRIP_TAC THEN
  REWRITE_TAC[GSYM MODP_SQUARES_EQ] THEN ASM_CASES_TAC `v * r === &0` THENL
   [ASM_MODP_TAC[]; ALL_TAC] THEN
  SUBGOAL_THEN `(u * v * w pow 2) pow 2 === &1` (fun th -> MODP_TAC[th]) THEN
  MATCH_MP_TAC MODP_TRANS THEN EXISTS_TAC `(v * r) pow (p25519 - 1)` THEN
  ASM_SIMP_TAC[MODP_FERMAT] THEN EXPAND_TAC "w" THEN
  SUBGOAL_THEN `p25519 - 1 = 2 * SUC((2 EXP 252 - 3) * 2) * 2` SUBST1_TAC THENL
   [REWRITE_TAC[p25519] THEN CONV_TAC NUM_REDUCE_CONV; ALL_TAC] THEN
  SPEC_TAC(`2 EXP 252 - 3`,`n:num`) THEN GEN_TAC THEN
  REWRITE_TAC[GSYM INT_POW_POW; CONJUNCT2 INT_POW; INT_MUL_ASSOC] THEN
  SUBGOAL_THEN `u * v === (v * r) pow 2` ASSUME_TAC THENL
   [MODP_TAC[]; ASM_MESON_TAC[MODP_POW; MODP_MUL]]);;

(* Negation flips the parity of a nonzero element, because p is odd. *)
let NEGATION_PARITY = prove
 (`!x. &0 < x /\ x < &p25519 ==> (--x rem &p25519) rem &2 = &1 - x rem &2`,
  REPEAT STRIP_TAC THEN
  SUBGOAL_THEN `--x rem &p25519 = &p25519 - x` SUBST1_TAC THENL
   [MATCH_MP_TAC INT_REM_UNIQ THEN EXISTS_TAC `-- &1` THEN ASM_INT_ARITH_TAC;
    ONCE_REWRITE_TAC[GSYM INT_SUB_REM] THEN REWRITE_TAC[P25519_VALUE] THEN
    DISJ_CASES_THEN SUBST1_TAC (SPEC `x:int` INT_REM_2_CASES) THEN CONV_TAC INT_REDUCE_CONV]);;

(* From any root, the one with the wanted parity. *)
let DECODES_WITH_SIGN = prove
 (`!s x y.
     s < 2 EXP 256 /\ solves_curve x y /\ y === &(s MOD 2 EXP 255)
     ==> decodes_liberally s
          ((if (x rem &p25519) rem &2 = &(s DIV 2 EXP 255) then x else --x) rem &p25519,
           y rem &p25519)`,
  REPEAT STRIP_TAC THEN ASM_REWRITE_TAC[decodes_liberally; REM_EQ_MODP] THEN
  COND_CASES_TAC THEN ASM_SIMP_TAC[SOLVES_CURVE_REM] THEN CONJ_TAC THENL
   [MATCH_MP_TAC SOLVES_CURVE_REM THEN
    ASM_REWRITE_TAC[solves_curve; INT_ARITH `(--x) pow 2 = x pow 2`] THEN
    ASM_REWRITE_TAC[GSYM solves_curve];
    ALL_TAC] THEN
  ONCE_REWRITE_TAC[GSYM INT_NEG_REM] THEN POP_ASSUM MP_TAC THEN
  MP_TAC(SPEC `x:int` REM_P25519_BOUNDS) THEN SPEC_TAC(`x rem &p25519`,`r:int`) THEN GEN_TAC THEN
  ASM_CASES_TAC `r = &0` THEN ASM_REWRITE_TAC[INT_NEG_0; INT_REM_ZERO] THEN
  ASM_SIMP_TAC[NEGATION_PARITY; INT_ARITH `&0 <= r /\ ~(r = &0) ==> &0 < r`] THEN
  SUBGOAL_THEN `s DIV 2 EXP 255 = 0 \/ s DIV 2 EXP 255 = 1` (DISJ_CASES_THEN SUBST1_TAC) THENL
   [UNDISCH_TAC `s < 2 EXP 256` THEN ARITH_TAC; ALL_TAC; ALL_TAC] THEN
  DISJ_CASES_THEN SUBST1_TAC (SPEC `r:int` INT_REM_2_CASES) THEN INT_ARITH_TAC);;

let DECODING_UNIQUE = prove
 (`!s P Q. decodes_liberally s P /\ decodes_liberally s Q ==> P = Q`,
  REWRITE_TAC[FORALL_PAIR_THM; PAIR_EQ] THEN
  MAP_EVERY X_GEN_TAC [`s:num`; `x:int`; `y:int`; `x':int`; `y':int`] THEN
  ASM_CASES_TAC `y':int = y` THENL [POP_ASSUM SUBST1_TAC; ASM_MESON_TAC[decodes_liberally]] THEN
  REWRITE_TAC[decodes_liberally] THEN
  DISCH_THEN(CONJUNCTS_THEN(CONJUNCTS_THEN2 ASSUME_TAC (ASSUME_TAC o CONJUNCT2))) THEN
  SUBGOAL_THEN `~(d25519 * y pow 2 + &1 === &0)` ASSUME_TAC THENL
   [UNDISCH_TAC `on_curve (x,y)` THEN REWRITE_TAC[ON_CURVE_IFF_POINT; POINT_COORDINATES] THEN
    REWRITE_TAC[PAIR_EQ; LEFT_IMP_EXISTS_THM] THEN SIMP_TAC[CURVE_DENOMINATOR];
    ALL_TAC] THEN
  REPEAT(FIRST_X_ASSUM(STRIP_ASSUME_TAC o REWRITE_RULE[solves_curve] o
                       GEN_REWRITE_RULE I [ON_CURVE_SOLVES])) THEN
  SUBGOAL_THEN `x pow 2 === x' pow 2` MP_TAC THENL
   [MODP_SCALE_TAC `d25519 * y pow 2 + &1` [] THEN ASM_MODP_TAC[]; ALL_TAC] THEN
  ASM_SIMP_TAC[MODP_SQUARES_EQ; GSYM REM_EQ_MODP; INT_REM_LT] THEN
  DISCH_THEN(DISJ_CASES_THEN2 ACCEPT_TAC MP_TAC) THEN
  ASM_CASES_TAC `x' = &0` THENL [ASM_REWRITE_TAC[INT_NEG_0; INT_REM_ZERO]; ALL_TAC] THEN
  DISCH_THEN(ASSUME_TAC o SYM) THEN MP_TAC(SPEC `x':int` NEGATION_PARITY) THEN
  SUBGOAL_THEN `~(x = &0)` ASSUME_TAC THENL
   [FIRST_X_ASSUM(SUBST1_TAC o SYM) THEN
    REWRITE_TAC[INT_REM_EQ_0; INT_DIVIDES_RNEG] THEN ASM_SIMP_TAC[GSYM INT_REM_EQ_0; INT_REM_LT];
    REPEAT(FIRST_X_ASSUM(MP_TAC o check (is_disj o concl))) THEN ASM_SIMP_TAC[INT_LT_LE] THEN
    DISJ_CASES_THEN SUBST1_TAC (SPEC `x':int` INT_REM_2_CASES) THEN INT_ARITH_TAC]);;

(* Strict decoding is the inverse of encoding. *)
let DECODES_IFF_ENCODES = prove
 (`!s P. decodes s P <=> on_curve P /\ encode_point P = s`,
  REWRITE_TAC[FORALL_PAIR_THM; decodes; decodes_liberally; encode_point] THEN
  MAP_EVERY X_GEN_TAC [`s:num`; `x:int`; `y:int`] THEN
  ASM_CASES_TAC `on_curve (x,y)` THEN ASM_REWRITE_TAC[] THEN
  POP_ASSUM(MP_TAC o REWRITE_RULE[ON_CURVE_SOLVES]) THEN
  REWRITE_TAC[TAUT `a /\ b /\ c /\ d /\ e ==> f <=> c ==> a ==> d ==> b /\ e ==> f`] THEN
  SPEC_TAC(`y:int`,`y:int`) THEN REWRITE_TAC[GSYM INT_FORALL_POS] THEN X_GEN_TAC `n:num` THEN
  SPEC_TAC(`x:int`,`x:int`) THEN REWRITE_TAC[GSYM INT_FORALL_POS] THEN X_GEN_TAC `m:num` THEN
  REWRITE_TAC[INT_OF_NUM_REM; INT_OF_NUM_CLAUSES; NUM_OF_INT_OF_NUM] THEN
  DISCH_TAC THEN DISCH_THEN(K ALL_TAC) THEN EQ_TAC THENL
   [REWRITE_TAC[TAUT `a /\ b /\ c ==> d <=> b ==> a /\ c ==> d`] THEN SIMP_TAC[MOD_LT] THEN
    ASM_CASES_TAC `m = 0` THEN ASM_REWRITE_TAC[MOD_0] THEN ARITH_TAC;
    SUBGOAL_THEN `n < 2 EXP 255` ASSUME_TAC THENL
     [POP_ASSUM MP_TAC THEN REWRITE_TAC[p25519] THEN ARITH_TAC; ALL_TAC] THEN
    DISCH_THEN(SUBST1_TAC o SYM) THEN
    ASM_SIMP_TAC[MOD_MULT_ADD; DIV_MULT_ADD; MOD_LT; DIV_LT; EXP_EQ_0; ARITH_EQ] THEN
    REWRITE_TAC[ADD_CLAUSES; MOD_0]]);;
