(* The contracts of field arithmetic in lanes. kernelgen's radix.rs explains the two sizes of limb. *)

needs "slots/operations.ml";;
needs "trusted/limbs.ml";;

prioritize_int();;

let in_lanes = new_definition `in_lanes radix P <=> !l. l < lane_count radix ==> P l`;;

let carried = new_definition `carried radix x <=> limbs_within radix (&1) x`;;
let paired = new_definition `paired radix x <=> limbs_within radix (&2) x`;;

(* A shorthand for the definitions below, which spell it out. *)
let lane_at = new_definition `lane_at radix m a l = lane radix l (value m a 40)`;;
let define_on_lanes = new_definition o rand o concl o PURE_REWRITE_CONV[lane_at];;

(* A carried result is loose too. Saying so here spares every user a step. *)
let lane_mul_op = define_on_lanes
 `LaneMul wide d a b = Op [d,40] (\m. loose wide (value m a 40) /\ loose wide (value m b 40))
   (\m m'. carried wide (value m' d 40) /\ loose wide (value m' d 40) /\
           in_lanes wide (\l. (lane_at wide m' d l == lane_at wide m a l * lane_at wide m b l) (mod &p25519)))`;;

let square_plus_op = define_on_lanes
 `SquarePlus wide d a b c = Op [d,40] (\m. loose wide (value m a 40) /\ loose wide (value m b 40))
   (\m m'. carried wide (value m' d 40) /\ loose wide (value m' d 40) /\
           in_lanes wide (\l. (lane_at wide m' d l == lane_at wide m a l pow 2 + c * lane_at wide m b l) (mod &p25519)))`;;

let twice_square_minus_op = define_on_lanes
 `TwiceSquareMinus wide d a b = Op [d,40] (\m. carried wide (value m a 40) /\ loose wide (value m b 40))
   (\m m'. loose wide (value m' d 40) /\
           in_lanes wide (\l. (lane_at wide m' d l == &2 * lane_at wide m a l pow 2 - lane_at wide m b l) (mod &p25519)))`;;

let butterfly_op = define_on_lanes
 `Butterfly wide d e a b c = Op [d,40; e,40]
   (\m. loose wide (value m a 40) /\ loose wide (value m b 40) /\ carried wide (value m c 40))
   (\m m'. loose wide (value m' d 40) /\ loose wide (value m' e 40) /\
           in_lanes wide (\l.
             (lane_at wide m' d l == lane_at wide m c l + lane_at wide m a l * lane_at wide m b l) (mod &p25519) /\
             (lane_at wide m' e l == lane_at wide m c l - lane_at wide m a l * lane_at wide m b l) (mod &p25519)))`;;

let lane_add_op = define_on_lanes
 `LaneAdd wide d a b = Op [d,40] (\m. carried wide (value m a 40) /\ carried wide (value m b 40))
   (\m m'. loose wide (value m' d 40) /\
           in_lanes wide (\l. (lane_at wide m' d l == lane_at wide m a l + lane_at wide m b l) (mod &p25519)))`;;

let lane_sub_op = define_on_lanes
 `LaneSub wide d a b = Op [d,40] (\m. carried wide (value m a 40) /\ carried wide (value m b 40))
   (\m m'. loose wide (value m' d 40) /\
           in_lanes wide (\l. (lane_at wide m' d l == lane_at wide m a l - lane_at wide m b l) (mod &p25519)))`;;

(* Moving elements, and choosing among them. *)

let lane_copy_op = define_on_lanes
 `LaneCopy wide d a = Op [d,40] (\m. loose wide (value m a 40))
   (\m m'. loose wide (value m' d 40) /\ in_lanes wide (\l. lane_at wide m' d l = lane_at wide m a l))`;;

let rotate_op = define_on_lanes
 `Rotate wide d a by = Op [d,40] (\m. loose wide (value m a 40))
   (\m m'. loose wide (value m' d 40) /\
           in_lanes wide (\l. lane_at wide m' d l = lane_at wide m a ((l + by) MOD lane_count wide)))`;;

let lane_select_op = define_on_lanes
 `LaneSelect wide d flags a b = Op [d,40] (\m. loose wide (value m a 40) /\ loose wide (value m b 40))
   (\m m'. loose wide (value m' d 40) /\
           in_lanes wide (\l. lane_at wide m' d l =
                              if word_of l (value m flags 8) = &0 then lane_at wide m b l else lane_at wide m a l))`;;

let picked = define
 `picked (i:int) f [] = (&0:int) /\
  picked i f (CONS (j:num) others) = if i - &j = &0 then f j else picked i f others`;;

let pick_op = define_on_lanes
 `Pick wide d wanted first stride = Op [d,40]
   (\m. ALL (\j. loose wide (value m (first + j * stride) 40)) [0; 1; 2; 3; 4; 5; 6; 7; 8] /\
        in_lanes wide (\l. word_of l (value m wanted 8) <= &8))
   (\m m'. loose wide (value m' d 40) /\
           in_lanes wide (\l. lane_at wide m' d l =
                              picked (word_of l (value m wanted 8)) (\j. lane_at wide m (first + j * stride) l)
                                     [0; 1; 2; 3; 4; 5; 6; 7; 8]))`;;

(* From numbers to limbs, and back. *)

let split_op = define_on_lanes
 `Split wide d a = Op [d,40] (\m. T)
   (\m m'. carried wide (value m' d 40) /\ loose wide (value m' d 40) /\
           in_lanes wide (\l. (lane_at wide m' d l == number_in (value m a 32) l) (mod &p25519)))`;;

let join_op = define_on_lanes
 `Join wide d a = Op [d,32] (\m. carried wide (value m a 40))
   (\m m'. in_lanes wide (\l. number_in (value m' d 32) l = lane_at wide m a l /\ tight(number_in (value m' d 32) l)))`;;

let from_lane_op = define_on_lanes
 `FromLane radix d a l = Op [d,4] (\m. carried radix (value m a 40))
   (\m m'. value m' d 4 = lane_at radix m a l /\ tight(value m' d 4))`;;

let OPERATION_CONV =
  OPERATION_CONV ORELSEC
  (GEN_REWRITE_CONV I [lane_mul_op; square_plus_op; twice_square_minus_op; butterfly_op; lane_add_op; lane_sub_op;
                       lane_copy_op; rotate_op; lane_select_op; pick_op; split_op; join_op; from_lane_op] THENC
   REWRITE_CONV[ALL; picked] THENC NUM_REDUCE_CONV);;
