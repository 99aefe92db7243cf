(* The final statements. TRUSTED: the gate accepts a kernel's theorem only if it is exactly
   NAME_correct of that back end and entry point. `kernel` is defined in isa/calling.ml.

   Names in capitals are indices into the frame, read from the file that the library uses. *)

needs "trusted/isa/calling.ml";;
needs "trusted/spec/ed25519_whole.ml";;
needs "trusted/spec/x25519.ml";;
needs "trusted/layout_and_table.ml";;
needs "trusted/limbs.ml";;

prioritize_num();;

(* `frame_in` puts the message's address, its length and the message itself in a row. *)
assert (map layout_constant ["MESSAGE_LENGTH"; "FRAME_WORDS"] = map ((+) (layout_constant "MESSAGE_AT")) [1; 2]);;

let define_statement tm =
  let is_slot v = type_of v = `:num` && String.length(name_of v) > 1 &&
                  String.uppercase_ascii(name_of v) = name_of v in
  let index v = mk_small_numeral(layout_constant(name_of v)),v in
  new_definition(vsubst (map index (filter is_slot (frees tm))) tm);;

(* The 32 bytes at a slot, as a little-endian number. *)
let number_at = new_definition `number_at m a = num_of_int(value m a 4)`;;

(* Nothing is left in the frame but the results, in OUT and from word `first` up to `last`. Every
   other word up to scratch_end is zero, and every other from there on is as it was. *)
let wipes = define_statement
 `wipes scratch_end first last m m' <=>
    value m' 0 OUT = &0 /\ value m' IN0 (scratch_end - IN0) = &0 /\
    !i. scratch_end <= i /\ ~(first <= i /\ i < last) ==> m' i = m i`;;

(* It takes any input, and has its one result in OUT. *)
let secret_kernel = define_statement
 `secret_kernel target entry scratch_end result <=>
    kernel target entry T (\m. T) (\m m'. value m' OUT 4 = result m /\ wipes scratch_end 0 0 m m')`;;

(* The hint is not mentioned: it may be anything. *)
let verification_kernel = define_statement
 `verification_kernel target entry <=>
    kernel target entry F (\m. number_at m SIG_K < l25519)
      (\m m'. decoded (number_at m IN0) (value m' POINT0_OK 1) (value m' POINT0_X 4,value m' POINT0_Y 4) /\
              decoded (number_at m IN1) (value m' POINT1_OK 1) (value m' POINT1_X 4,value m' POINT1_Y 4) /\
              value m' OUT 1 =
              if ?A R. decodes_liberally (number_at m IN0) A /\ decodes_liberally (number_at m IN1) R /\
                       group_equation (if value m COFACTORED 1 = &0 then 1 else 8)
                                      A R (number_at m SIG_S) (number_at m SIG_K)
              then &1 else &0)`;;

(* The steps of batches and prepared keys work on a running sum, in the extended coordinates of
   RFC 8032 section 5.1.4, and on addends: multiples of ((y + x) / 2, (y - x) / 2, d x y, 1). *)
let is_extended = new_definition
 `is_extended (x,y) (X,Y,Z,U:int) <=>
    on_curve (x,y) /\ ~(Z == &0) (mod &p25519) /\ (X == x * Z) (mod &p25519) /\
    (Y == y * Z) (mod &p25519) /\ (U == x * y * Z) (mod &p25519)`;;

let is_addend = new_definition
 `is_addend (x,y) (P,M,D,W:int) <=>
    on_curve (x,y) /\ ~(W == &0) (mod &p25519) /\ (P - M == x * W) (mod &p25519) /\
    (P + M == y * W) (mod &p25519) /\ (D == d25519 * x * y * W) (mod &p25519)`;;

let negated_if = new_definition
 `negated_if (flag:int) (x:int,y:int) = if flag = &0 then x,y else --x rem &p25519,y`;;

let sum_in = define_statement `sum_in m = value m PX 4,value m PY 4,value m PZ 4,value m PT 4`;;

let below_2p = new_definition `below_2p m a <=> value m a 4 < &2 * &p25519`;;

let sum_is_bounded = define_statement
 `sum_is_bounded m <=> below_2p m PX /\ below_2p m PY /\ below_2p m PZ`;;

let addition_kernel = define_statement
 `addition_kernel target entry W <=>
    kernel target entry F (\m. sum_is_bounded m /\ below_2p m TC)
      (\m m'. sum_is_bounded m' /\
              !P Q. is_extended P (sum_in m) /\ is_addend Q (value m TA 4,value m TB 4,value m TC 4,W m)
                    ==> is_extended (point_add P (negated_if (value m NEGATIVE 1) Q)) (sum_in m'))`;;

(* The message, as spec/sha512.ml takes it. Like any object in C or Rust, it is shorter than 2^63 bytes. *)
let message_of = define_statement
 `message_of m =
    num_of_int(value m MESSAGE_LENGTH 1),
    num_of_int(m FRAME_WORDS rem &256 pow num_of_int(value m MESSAGE_LENGTH 1))`;;

let message_fits = define_statement `message_fits m <=> value m MESSAGE_LENGTH 1 < &2 pow 63`;;

let state_at = new_definition
 `state_at m a = value m a 1,value m (a + 1) 1,value m (a + 2) 1,value m (a + 3) 1,
                 value m (a + 4) 1,value m (a + 5) 1,value m (a + 6) 1,value m (a + 7) 1`;;

let sha512_kernel = define_statement
 `sha512_kernel target entry <=>
    kernel target entry T (\m. message_fits m)
      (\m m'. value m' DIGEST 8 = &(sha512(message_of m)) /\
              value m' OUT 4 = value m OUT 4 /\ wipes POINT_SCRATCH_END DIGEST (DIGEST + 8) m m')`;;

(* For a message that comes in pieces. Bytes after its last whole block are ignored. *)
let sha512_blocks_kernel = define_statement
 `sha512_blocks_kernel target entry <=>
    kernel target entry T (\m. message_fits m)
      (\m m'. state_at m' HASH_VALUE =
                sha512_blocks (state_at m HASH_VALUE) (big_endian_word(&(SND(message_of m))))
                              (FST(message_of m) DIV 128) /\
              value m' OUT 4 = value m OUT 4 /\ wipes POINT_SCRATCH_END HASH_VALUE (HASH_VALUE + 8) m m')`;;

let keygen_kernel = define_statement
 `keygen_kernel target entry scratch_end <=>
    kernel target entry T (\m. value m MESSAGE_LENGTH 1 = &0)
      (\m m'. number_at m' KEY_SCALAR,number_at m' KEY_PREFIX,number_at m' OUT =
                ed25519_expand(number_at m IN0) /\
              wipes scratch_end KEY_SCALAR (KEY_SCALAR + 8) m m')`;;

(* It takes the key as the last kernel gives it, and clears that and the nonce. *)
let signing_kernel = define_statement
 `signing_kernel target entry scratch_end <=>
    kernel target entry T (\m. message_fits m)
      (\m m'. number_at m' SIGNATURE_R,number_at m' OUT =
                ed25519_sign (number_at m KEY_SCALAR,number_at m KEY_PREFIX,number_at m KEY_PUBLIC)
                             (message_of m) /\
              value m' KEY_SCALAR (SIGNATURE_R - KEY_SCALAR) = &0 /\
              wipes scratch_end KEY_SCALAR (SIGNATURE_R + 4) m m')`;;

(* Verification is two kernels, so that the hint can be found from k between them. The second does not
   mention the hint, which may be anything. VERIFYING_IN_TWO_KERNELS joins them. *)
let challenge_kernel = define_statement
 `challenge_kernel target entry <=>
    kernel target entry F (\m. message_fits m)
      (\m m'. number_at m' OUT =
                ed25519_challenge (number_at m IN0) (number_at m IN1) (message_of m) MOD l25519)`;;

let rules_numbered = new_definition
 `rules_numbered (n:int) =
    if n = &0 then Strict else if n = &1 then Rfc8032 else if n = &2 then OpenSsl else Zip215`;;

let verdict_kernel = define_statement
 `verdict_kernel target entry <=>
    kernel target entry F (\m. number_at m SIG_K < l25519 /\ value m RULES 1 < &4)
      (\m m'. value m' OUT 1 =
              if accepts (rules_numbered(value m RULES 1)) (number_at m IN0)
                         (number_at m IN1,number_at m SIG_S) (number_at m SIG_K)
              then &1 else &0)`;;

(* A batch has an item in each of so many lanes, of the eight that the frame has room for. *)
let number_of_lane = new_definition `number_of_lane m a l = num_of_int(number_in (value m a 32) l)`;;
let word_of_lane = new_definition `word_of_lane m a l = word_of l (value m a 8)`;;

(* As secret_kernel, with a result for each lane. *)
let secret_batch_kernel = define_statement
 `secret_batch_kernel lanes target entry result <=>
    kernel target entry T (\m. T)
      (\m m'. (!l. l < 8 ==> number_of_lane m' LANE_OUT l = if l < lanes then result m l else 0) /\
              value m' OUT 4 = &0 /\ wipes LANE_SCRATCH_END LANE_OUT (LANE_OUT + 32) m m')`;;

let decoded_in_lane = new_definition
 `decoded_in_lane s m (ok,x,y) l <=>
    decoded s (word_of_lane m ok l) (number_in (value m x 32) l,number_in (value m y 32) l)`;;

(* A prepared key's table is passed as the message. Its row i has the addends of -j 16^i A, for j from 0 to 8. *)
let is_table_of = new_definition
 `is_table_of A (length:int) (bytes:int) <=>
    length = &(64 * 9 * 96) /\
    !i j. i < 64 /\ j <= 8
          ==> let part = \c. (bytes div &256 pow (96 * (9 * i + j) + 32 * c)) rem &2 pow 256 in
              is_addend (negated_if (&1) (point_mul (j * 16 EXP i) A)) (part 0,part 1,part 2,&1)`;;

(* The steps in lanes work on a running sum in each, whose x is e / g and whose y is h / f. *)
let is_completed = new_definition
 `is_completed (x,y) (e,f,g,h:int) <=>
    on_curve (x,y) /\ ~(f == &0) (mod &p25519) /\ ~(g == &0) (mod &p25519) /\
    (e == x * g) (mod &p25519) /\ (h == y * f) (mod &p25519)`;;

let sum_in_lane = new_definition
 `sum_in_lane wide m a l =
    lane wide l (value m a 40),lane wide l (value m (a + 40) 40),
    lane wide l (value m (a + 80) 40),lane wide l (value m (a + 120) 40)`;;

let sums_are_loose = new_definition
 `sums_are_loose wide m a <=>
    loose wide (value m a 40) /\ loose wide (value m (a + 40) 40) /\
    loose wide (value m (a + 80) 40) /\ loose wide (value m (a + 120) 40)`;;

let shorthands =
 [wipes; message_of; message_fits; state_at; sha512_kernel; sha512_blocks_kernel; keygen_kernel;
  signing_kernel; challenge_kernel; verdict_kernel; secret_batch_kernel; number_of_lane; word_of_lane; decoded_in_lane;
  secret_kernel; verification_kernel; addition_kernel; sum_in; sum_is_bounded; below_2p; sum_in_lane; sums_are_loose];;

let kernel_statements =
 ["x25519",define_statement
  `x25519_correct target entry <=>
     secret_kernel target entry POINT_SCRATCH_END
       (\m. &(x25519 (number_at m IN0) (number_at m IN1)))`;

  "x25519_base",define_statement
  `x25519_base_correct target entry <=>
     secret_kernel target entry POINT_SCRATCH_END (\m. &(x25519 (number_at m IN0) 9))`;

  "ed25519_base",define_statement
  `ed25519_base_correct target entry <=>
     secret_kernel target entry POINT_SCRATCH_END
       (\m. &(encode_point(point_mul (number_at m IN0 MOD 2 EXP 255) base_point)))`;

  "scalar_reduce",define_statement
  `scalar_reduce_correct target entry <=>
     secret_kernel target entry SCALAR_SCRATCH_END (\m. &(num_of_int(value m IN0 8) MOD l25519))`;

  "scalar_muladd",define_statement
  `scalar_muladd_correct target entry <=>
     secret_kernel target entry SCALAR_SCRATCH_END
       (\m. &((number_at m IN0 * number_at m IN1 + number_at m IN2) MOD l25519))`;

  "invert",define_statement
  `invert_correct target entry <=>
     secret_kernel target entry POINT_SCRATCH_END (\m. field_div (&1) (&(number_at m IN0)))`;

  "decode_vartime",define_statement
  `decode_vartime_correct target entry <=>
     kernel target entry F (\m. T)
       (\m m'. decoded (number_at m IN0) (value m' POINT0_OK 1) (value m' POINT0_X 4,value m' POINT0_Y 4) /\
               decoded (number_at m IN1) (value m' POINT1_OK 1) (value m' POINT1_X 4,value m' POINT1_Y 4))`;

  "add_vartime",define_statement
  `add_vartime_correct target entry <=> addition_kernel target entry (\m. value m TD 4)`;

  "add_affine_vartime",define_statement
  `add_affine_vartime_correct target entry <=> addition_kernel target entry (\m. &1)`;

  "double_vartime",define_statement
  `double_vartime_correct target entry <=>
     kernel target entry F (\m. sum_is_bounded m)
       (\m m'. sum_is_bounded m' /\
               !P. is_extended P (sum_in m) ==> is_extended (point_add P P) (sum_in m'))`;

  (* The library relies on W = 2Z: it sets Z to a half, to get an addend with W = 1. *)
  "make_entry_vartime",define_statement
  `make_entry_vartime_correct target entry <=>
     kernel target entry F (\m. sum_is_bounded m)
       (\m m'. sum_in m' = sum_in m /\ below_2p m' TC /\
               (value m' TD 4 == &2 * value m PZ 4) (mod &p25519) /\
               !P. is_extended P (sum_in m)
                   ==> is_addend P (value m' TA 4,value m' TB 4,value m' TC 4,value m' TD 4))`;

  "multiply_vartime",define_statement
  `multiply_vartime_correct target entry <=>
     kernel target entry F (\m. T)
       (\m m'. value m' OUT 4 = &((number_at m IN0 * number_at m IN1) MOD p25519))`;

  "x25519_base_lanes",define_statement
  `x25519_base_lanes_correct target entry <=>
     secret_kernel target entry LANE_SCRATCH_END (\m. &(x25519 (number_at m IN0) 9))`;

  "ed25519_base_lanes",define_statement
  `ed25519_base_lanes_correct target entry <=>
     secret_kernel target entry LANE_SCRATCH_END
       (\m. &(encode_point(point_mul (number_at m IN0 MOD 2 EXP 255) base_point)))`;

  "x25519_across",define_statement
  `x25519_across_correct target entry <=>
     secret_kernel target entry LANE_SCRATCH_END
       (\m. &(x25519 (number_at m IN0) (number_at m IN1)))`;

  "verify_vartime",define_statement
  `verify_vartime_correct target entry <=> verification_kernel target entry`;

  "verify_across_vartime",define_statement
  `verify_across_vartime_correct target entry <=> verification_kernel target entry`;

  "sha512",define_statement
  `sha512_correct target entry <=> sha512_kernel target entry`;

  "sha512_vector",define_statement
  `sha512_vector_correct target entry <=> sha512_kernel target entry`;

  "sha512_blocks",define_statement
  `sha512_blocks_correct target entry <=> sha512_blocks_kernel target entry`;

  "sha512_blocks_vector",define_statement
  `sha512_blocks_vector_correct target entry <=> sha512_blocks_kernel target entry`;

  "ed25519_keygen",define_statement
  `ed25519_keygen_correct target entry <=> keygen_kernel target entry POINT_SCRATCH_END`;

  "ed25519_keygen_lanes",define_statement
  `ed25519_keygen_lanes_correct target entry <=> keygen_kernel target entry LANE_SCRATCH_END`;

  "ed25519_sign",define_statement
  `ed25519_sign_correct target entry <=> signing_kernel target entry POINT_SCRATCH_END`;

  "ed25519_sign_lanes",define_statement
  `ed25519_sign_lanes_correct target entry <=> signing_kernel target entry LANE_SCRATCH_END`;

  "ed25519_verify_hash_vartime",define_statement
  `ed25519_verify_hash_vartime_correct target entry <=> challenge_kernel target entry`;

  "ed25519_verify_hash_vector_vartime",define_statement
  `ed25519_verify_hash_vector_vartime_correct target entry <=> challenge_kernel target entry`;

  "ed25519_verify_vartime",define_statement
  `ed25519_verify_vartime_correct target entry <=> verdict_kernel target entry`;

  "ed25519_verify_across_vartime",define_statement
  `ed25519_verify_across_vartime_correct target entry <=> verdict_kernel target entry`;

  "x25519_batch",define_statement
  `x25519_batch_correct lanes target entry <=>
     secret_batch_kernel lanes target entry
       (\m l. x25519 (number_of_lane m LANE_IN0 l) (number_of_lane m LANE_IN1 l))`;

  "x25519_base_batch",define_statement
  `x25519_base_batch_correct lanes target entry <=>
     secret_batch_kernel lanes target entry (\m l. x25519 (number_of_lane m LANE_IN0 l) 9)`;

  (* SIGNING_IN_THREE_KERNELS joins this one and the two after it. *)
  "ed25519_base_batch",define_statement
  `ed25519_base_batch_correct lanes target entry <=>
     secret_batch_kernel lanes target entry
       (\m l. encode_point(point_mul (number_of_lane m LANE_SCALARS l MOD 2 EXP 255) base_point))`;

  "ed25519_nonce",define_statement
  `ed25519_nonce_correct target entry <=>
     kernel target entry T (\m. message_fits m)
       (\m m'. number_at m' OUT = sha512(prepend32 (number_at m IN0) (message_of m)) MOD l25519 /\
               wipes POINT_SCRATCH_END 0 0 m m')`;

  "ed25519_respond",define_statement
  `ed25519_respond_correct target entry <=>
     kernel target entry T (\m. message_fits m)
       (\m m'. number_at m' OUT =
                 (number_at m NONCE +
                  ed25519_challenge (number_at m IN0) (number_at m IN1) (message_of m) * number_at m KEY_SCALAR)
                 MOD l25519 /\
               value m' KEY_SCALAR (SIGNATURE_R - KEY_SCALAR) = &0 /\
               wipes POINT_SCRATCH_END KEY_SCALAR SIGNATURE_R m m')`;

  (* Its caller cuts the messages into blocks and pads them. *)
  "sha512_block_batch",define_statement
  `sha512_block_batch_correct lanes target entry <=>
     kernel target entry T (\m. T)
       (\m m'. (!l. l < 8
                    ==> state_in (value m' LANE_HASH_VALUES 64) l =
                        if l < lanes
                        then sha512_compress (state_in (value m LANE_HASH_VALUES 64) l) (block_in (value m LANE_BLOCKS 128) l)
                        else state_in (value m LANE_HASH_VALUES 64) l) /\
               value m' LANE_BLOCKS (LANE_HASH_END - LANE_BLOCKS) = &0 /\
               value m' OUT 4 = value m OUT 4 /\ wipes IN0 LANE_HASH_VALUES LANE_HASH_END m m')`;

  "decode_batch_vartime",define_statement
  `decode_batch_vartime_correct lanes target entry <=>
     kernel target entry F (\m. T)
       (\m m'. !l. l < lanes
                   ==> decoded_in_lane (number_of_lane m LANE_KEYS l) m' (KEY_OKS,KEY_XS,KEY_YS) l /\
                       decoded_in_lane (number_of_lane m LANE_RS l) m' (R_OKS,R_XS,R_YS) l)`;

  (* verdict_kernel, for each lane. *)
  "ed25519_verify_batch_vartime",define_statement
  `ed25519_verify_batch_vartime_correct lanes target entry <=>
     kernel target entry F (\m. value m RULES 1 < &4 /\ !l. l < lanes ==> number_of_lane m LANE_KS l < l25519)
       (\m m'. !l. l < lanes
                   ==> word_of_lane m' LANE_VERDICTS l =
                       if accepts (rules_numbered(value m RULES 1)) (number_of_lane m LANE_KEYS l)
                                  (number_of_lane m LANE_RS l,number_of_lane m LANE_SS l) (number_of_lane m LANE_KS l)
                       then &1 else &0)`;

  (* It stays in bounds whatever the table holds. It has no cofactor, so under Zip215 the library asks it
     for OpenSsl's verdict, which is enough to accept: see ZIP215_ACCEPTS_MORE. *)
  "ed25519_verify_prepared_vartime",define_statement
  `ed25519_verify_prepared_vartime_correct target entry <=>
     kernel target entry F (\m. number_at m SIG_K < l25519 /\ value m RULES 1 < &3)
       (\m m'. (?A. decodes_liberally (number_at m IN0) A /\ is_table_of A (value m MESSAGE_LENGTH 1) (m FRAME_WORDS))
               ==> value m' OUT 1 =
                   if accepts (rules_numbered(value m RULES 1)) (number_at m IN0)
                              (number_at m IN1,number_at m SIG_S) (number_at m SIG_K)
                   then &1 else &0)`;

  "add_lanes_vartime",define_statement
  `add_lanes_vartime_correct wide target entry <=>
     kernel target entry F (\m. sums_are_loose wide m LE)
       (\m m'. sums_are_loose wide m' LE /\
               !l P Q. l < lane_count wide /\ is_completed P (sum_in_lane wide m LE l) /\
                       is_addend Q (number_in (value m STAGED0 32) l,number_in (value m STAGED1 32) l,
                                    number_in (value m STAGED2 32) l,&1)
                       ==> is_completed (point_add P (negated_if (word_of_lane m LANE_SIGNS l) Q))
                                        (sum_in_lane wide m' LE l))`;

  "double_lanes_vartime",define_statement
  `double_lanes_vartime_correct wide target entry <=>
     kernel target entry F (\m. sums_are_loose wide m LE)
       (\m m'. sums_are_loose wide m' LE /\
               !l P. l < lane_count wide /\ is_completed P (sum_in_lane wide m LE l)
                     ==> is_completed (point_add P P) (sum_in_lane wide m' LE l))`;

  "merge_lanes_vartime",define_statement
  `merge_lanes_vartime_correct wide target entry <=>
     kernel target entry F (\m. sums_are_loose wide m LE /\ sums_are_loose wide m LA)
       (\m m'. sums_are_loose wide m' LE /\
               !l P Q. l < lane_count wide /\
                       is_completed P (sum_in_lane wide m LA l) /\ is_completed Q (sum_in_lane wide m LE l)
                       ==> is_completed (point_add P Q) (sum_in_lane wide m' LE l))`;

  "extend_lanes_vartime",define_statement
  `extend_lanes_vartime_correct wide target entry <=>
     kernel target entry F (\m. sums_are_loose wide m LE)
       (\m m'. value m' LE 160 = value m LE 160 /\
               !l. l < lane_count wide
                   ==> number_in (value m' STAGED0 32) l < &2 * &p25519 /\
                       number_in (value m' STAGED1 32) l < &2 * &p25519 /\
                       number_in (value m' STAGED2 32) l < &2 * &p25519 /\
                       !P. is_completed P (sum_in_lane wide m LE l)
                           ==> is_extended P (number_in (value m' STAGED0 32) l,number_in (value m' STAGED1 32) l,
                                              number_in (value m' STAGED2 32) l,number_in (value m' LANE_SCALARS 32) l))`];;

(* Some state meets the whole precondition of a kernel that has this requirement. *)
let enterable = new_definition
 `enterable (k,abi) entry requires <=>
    ?l s. arrives k entry l s /\ on_entry abi s /\ requires(frame_in k l (memory_of s))`;;
