(* spec/x25519.ml gives the test values of RFC 7748. *)

needs "examples/octets.ml";;
needs "group/montgomery.ml";;
needs "group/multiples.ml";;

(* Runs the specification's loop, one turn after another. *)
let rec LADDER_STATE_CONV =
  let step_conv =
    REWR_CONV(SPEC_ALL ladder_step) THENC REWRITE_CONV[cswap] THENC TOP_DEPTH_CONV let_CONV in
  let first,next = CONJ_PAIR ladder_state in
  fun tm ->
    if rand tm = `0` then REWR_CONV first tm else
    (RAND_CONV num_CONV THENC REWR_CONV next THENC LAND_CONV NUM_REDUCE_CONV THENC
     RAND_CONV LADDER_STATE_CONV THENC step_conv THENC ONCE_DEPTH_CONV(REM_P25519_CONV[])) tm;;

let CLAMP_CONV = REWRITE_CONV[clamp] THENC NUM_REDUCE_CONV;;

let X25519_CONV =
  REWR_CONV x25519 THENC CLAMP_CONV THENC
  RAND_CONV(REWR_CONV ladder THENC RAND_CONV LADDER_STATE_CONV THENC let_CONV THENC
            REWRITE_CONV[cswap] THENC TOP_DEPTH_CONV let_CONV THENC FIELD_DIV_CONV[]) THENC
  REWR_CONV NUM_OF_INT_OF_NUM;;

let x25519_claim k u result = mk_eq(list_mk_comb(`x25519`,[octets k; octets u]),octets result);;

(* Section 5.2. The second u has its top bit set. *)

let RFC7748_VECTOR_1 = prove
 (x25519_claim "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4"
               "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c"
               "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
  CONV_TAC(LAND_CONV X25519_CONV) THEN REFL_TAC);;

let RFC7748_VECTOR_2 = prove
 (x25519_claim "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d"
               "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493"
               "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
  CONV_TAC(LAND_CONV X25519_CONV) THEN REFL_TAC);;

(* Section 6.1, by way of the Edwards curve. *)
let RFC7748_ALICE_PUBLIC_KEY = prove
 (x25519_claim "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
               "09"
               "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
  W(fun (_,w) ->
      let multiple = mk_comb(mk_comb(`point_mul`,mk_comb(`clamp`,lhand(lhs w))),`base_point`) in
      let th = (LAND_CONV CLAMP_CONV THENC BASE_MUL_CONV) multiple in
      SUBST1_TAC(MATCH_MP X25519_BASE_IS_EDWARDS th)) THEN
  CONV_TAC(LAND_CONV(RAND_CONV(FIELD_DIV_CONV[]))) THEN REWRITE_TAC[NUM_OF_INT_OF_NUM]);;
