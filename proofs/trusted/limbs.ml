(* Field elements in lanes. TRUSTED, for the steps that leave their sums in this form.

   The elements of all W lanes are one number of 40 words, in which word W i + l is limb i of lane l. *)

needs "trusted/spec/words.ml";;

prioritize_int();;

(* Wide51 has the limbs of Radix51, in eight lanes. *)
let radix_INDUCT,radix_RECURSION = define_type "radix = Radix25 | Radix51 | Wide51";;

let lane_count = new_recursive_definition radix_RECURSION `lane_count Radix25 = 4 /\ lane_count Radix51 = 4 /\ lane_count Wide51 = 8`;;

let lane = new_recursive_definition radix_RECURSION
 `lane Radix25 l x =
    word_of l x + &2 pow 26 * word_of (l + 4) x + &2 pow 51 * word_of (l + 8) x +
    &2 pow 77 * word_of (l + 12) x + &2 pow 102 * word_of (l + 16) x +
    &2 pow 128 * word_of (l + 20) x + &2 pow 153 * word_of (l + 24) x +
    &2 pow 179 * word_of (l + 28) x + &2 pow 204 * word_of (l + 32) x +
    &2 pow 230 * word_of (l + 36) x /\
  lane Radix51 l x =
    word_of l x + &2 pow 51 * word_of (l + 4) x + &2 pow 102 * word_of (l + 8) x +
    &2 pow 153 * word_of (l + 12) x + &2 pow 204 * word_of (l + 16) x /\
  lane Wide51 l x =
    word_of l x + &2 pow 51 * word_of (l + 8) x + &2 pow 102 * word_of (l + 16) x +
    &2 pow 153 * word_of (l + 24) x + &2 pow 204 * word_of (l + 32) x`;;

let limbs_within = new_recursive_definition radix_RECURSION
 `(limbs_within Radix25 slack x <=>
     !j. j < 40 ==> word_of j x <= slack * &2 pow (26 - (j DIV 4) MOD 2) + &2 pow 20) /\
  (limbs_within Radix51 slack x <=> !j. j < 20 ==> word_of j x <= &2 pow 51 + &2 pow 20) /\
  (limbs_within Wide51 slack x <=> !j. j < 40 ==> word_of j x <= &2 pow 51 + &2 pow 20)`;;

let loose = new_definition `loose radix x <=> limbs_within radix (&3) x`;;
