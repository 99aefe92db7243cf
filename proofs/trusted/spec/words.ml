(* Words of 64 bits, as integers. *)

prioritize_int();;

(* A frame is an array of words, m:num->int, and `value m a n` is the number in n of them. *)
let value = define
 `value (m:num->int) a 0 = &0 /\
  value m a (SUC n) = m a rem &2 pow 64 + &2 pow 64 * value m (a + 1) n`;;

(* A number of so many bits, read as two's complement. *)
let signed = new_definition
 `signed bits (x:int) = x - &2 pow bits * x div &2 pow (bits - 1)`;;

let word_of = new_definition `word_of j x = (x div &2 pow (64 * j)) rem &2 pow 64`;;

(* Eight numbers of four words, one for each lane, are interleaved in one of 32. This is lane l's. *)
let number_in = new_definition
 `number_in x l =
    word_of l x + &2 pow 64 * word_of (l + 8) x + &2 pow 128 * word_of (l + 16) x + &2 pow 192 * word_of (l + 24) x`;;

(* In the same way, lane l's eight words of a hash value, and its sixteen of a block. *)
let state_in = new_definition
 `state_in x l = word_of l x,word_of (l + 8) x,word_of (l + 16) x,word_of (l + 24) x,
                 word_of (l + 32) x,word_of (l + 40) x,word_of (l + 48) x,word_of (l + 56) x`;;

let block_in = new_definition
 `block_in x l = MAP (\t. word_of (l + 8 * t) x) [0; 1; 2; 3; 4; 5; 6; 7; 8; 9; 10; 11; 12; 13; 14; 15]`;;

(* Applies f to each of the n lowest pairs of bits. *)
let bitwise = define
 `bitwise f 0 x y = &0 /\
  bitwise f (SUC n) x y = f (x rem &2) (y rem &2) + &2 * bitwise f n (x div &2) (y div &2)`;;

let bit_and = new_definition `bit_and = bitwise (\a b. a * b) 64`;;
let bit_xor = new_definition `bit_xor = bitwise (\a b. (a + b) rem &2) 64`;;
let bit_not = new_definition `bit_not x = &2 pow 64 - &1 - x`;;

let reverse_bytes = new_definition
 `reverse_bytes x =
    let byte = \i. (x div &256 pow i) rem &256 in
    &256 pow 7 * byte 0 + &256 pow 6 * byte 1 + &256 pow 5 * byte 2 + &256 pow 4 * byte 3 +
    &256 pow 3 * byte 4 + &256 pow 2 * byte 5 + &256 * byte 6 + byte 7`;;
