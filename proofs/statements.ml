(* The final statements. TRUSTED: the gate accepts a kernel's theorem only if it is exactly
   NAME_correct of that back end and entry point. `kernel` is defined in isa/calling.ml.

   Names in capitals are indices into the frame, read from the file that the library uses. *)

needs "isa/calling.ml";;
needs "spec/ed25519.ml";;
needs "spec/x25519.ml";;
needs "tactics/listing.ml";;

let define_statement tm =
  let is_slot v = type_of v = `:num` && String.length(name_of v) > 2 &&
                  String.uppercase_ascii(name_of v) = name_of v in
  let index v = mk_small_numeral(layout_constant(name_of v)),v in
  new_definition(vsubst (map index (filter is_slot (frees tm))) tm);;

(* The 32 bytes at a slot, as a little-endian number. *)
let number_at = new_definition `number_at m a = num_of_int(value m a 4)`;;

(* It takes any input, and leaves nothing in the frame but its result: every other word up to
   scratch_end is zero, and every word from there on is as it was. *)
let secret_kernel = define_statement
 `secret_kernel target entry scratch_end result <=>
    kernel target entry T (\m. T)
      (\m m'. value m' OUT 4 = result m /\
              value m' 0 OUT = &0 /\ value m' IN0 (scratch_end - IN0) = &0 /\
              !i. scratch_end <= i ==> m' i = m i)`;;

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

let shorthands = [secret_kernel; verification_kernel];;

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

  "x25519_base_lanes",define_statement
  `x25519_base_lanes_correct target entry <=>
     secret_kernel target entry LANE_SCRATCH_END (\m. &(x25519 (number_at m IN0) 9))`;

  "ed25519_base_lanes",define_statement
  `ed25519_base_lanes_correct target entry <=>
     secret_kernel target entry LANE_SCRATCH_END
       (\m. &(encode_point(point_mul (number_at m IN0 MOD 2 EXP 255) base_point)))`;

  (* Its four results are the last words of the frame, and all before them are zero. *)
  "x25519_lanes",define_statement
  `x25519_lanes_correct target entry <=>
     kernel target entry T (\m. T)
       (\m m'. value m' LANE_OUT 4 = &(x25519 (number_at m LANE_SCALARS) (number_at m LANE_POINTS)) /\
               value m' (LANE_OUT + 4) 4 =
                 &(x25519 (number_at m (LANE_SCALARS + 4)) (number_at m (LANE_POINTS + 4))) /\
               value m' (LANE_OUT + 8) 4 =
                 &(x25519 (number_at m (LANE_SCALARS + 8)) (number_at m (LANE_POINTS + 8))) /\
               value m' (LANE_OUT + 12) 4 =
                 &(x25519 (number_at m (LANE_SCALARS + 12)) (number_at m (LANE_POINTS + 12))) /\
               value m' 0 OUT = &0 /\ value m' OUT (LANE_OUT - OUT) = &0)`;

  "x25519_across",define_statement
  `x25519_across_correct target entry <=>
     secret_kernel target entry LANE_SCRATCH_END
       (\m. &(x25519 (number_at m IN0) (number_at m IN1)))`;

  "verify_vartime",define_statement
  `verify_vartime_correct target entry <=> verification_kernel target entry`;

  "verify_across_vartime",define_statement
  `verify_across_vartime_correct target entry <=> verification_kernel target entry`];;

(* Some state meets the whole precondition of a kernel that has this requirement. *)
let enterable = new_definition
 `enterable (k,abi) entry requires <=>
    ?l s. arrives k entry l s /\ on_entry abi s /\ requires(frame_in k l (memory_of s))`;;
