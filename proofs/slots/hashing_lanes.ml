(* The contracts of SHA-512's operations on a block in each lane. *)

needs "slots/hashing.ml";;

prioritize_int();;

(* As sha512_rounds, with the constants and the words of the schedule given as lists. *)
let rounds_with = define
 `rounds_with H Ks Ws 0 = H /\
  rounds_with H Ks Ws (SUC t) = sha512_round (rounds_with H Ks Ws t) (EL t Ks) (EL t Ws)`;;

(* The sixteen words of a block's schedule from W_n on. *)
let words_from = new_definition
 `words_from M n = MAP (\t. sha512_W M (n + t)) [0; 1; 2; 3; 4; 5; 6; 7; 8; 9; 10; 11; 12; 13; 14; 15]`;;

let start_letters_op = define_operation
 `StartLetters wide = Op [LANE_LETTERS,64] (\m. T)
   (\m m'. in_lanes wide (\l. state_in (value m' LANE_LETTERS 64) l = state_in (value m LANE_HASH_VALUES 64) l))`;;

let rounds_op = define_operation
 `Rounds wide = Op [LANE_LETTERS,64] (\m. T)
   (\m m'. in_lanes wide (\l. state_in (value m' LANE_LETTERS 64) l =
                              rounds_with (state_in (value m LANE_LETTERS 64) l) (block_at m ROUND_CONSTANTS)
                                          (block_in (value m LANE_BLOCKS 128) l) 16))`;;

let next_words_op = define_operation
 `NextWords wide = Op [LANE_BLOCKS,128] (\m. T)
   (\m m'. in_lanes wide (\l. block_in (value m' LANE_BLOCKS 128) l = words_from (block_in (value m LANE_BLOCKS 128) l) 16))`;;

let add_letters_op = define_operation
 `AddLetters wide = Op [LANE_HASH_VALUES,64] (\m. T)
   (\m m'. !l. l < 8 ==> state_in (value m' LANE_HASH_VALUES 64) l =
                         if l < lane_count wide
                         then add_words8 (state_in (value m LANE_LETTERS 64) l) (state_in (value m LANE_HASH_VALUES 64) l)
                         else state_in (value m LANE_HASH_VALUES 64) l)`;;

let OPERATION_CONV =
  OPERATION_CONV ORELSEC
  (GEN_REWRITE_CONV I [start_letters_op; rounds_op; next_words_op; add_letters_op] THENC IN_SINGLE_WORDS_CONV);;

(* What the tactics for machine code need besides. *)

let LANE_WORDS_CONV = REWRITE_CONV[words_from; MAP] THENC LANE_WORDS_CONV THENC REWRITE_CONV[add_words8; CONS_11; PAIR_EQ];;

let IN_SINGLE_WORDS_CONV = IN_SINGLE_WORDS_CONV THENC LANE_WORDS_CONV;;

let ghost_steps =
  let rounds = prove
   (`!t. rounds_with H Ks Ws t =
         if t = 0 then H else sha512_round (rounds_with H Ks Ws (t - 1)) (EL (t - 1) Ks) (EL (t - 1) Ws)`,
    INDUCT_TAC THEN REWRITE_TAC[NOT_SUC; SUC_SUB1] THEN REWRITE_TAC[rounds_with]) in
  rounds::ghost_steps;;
