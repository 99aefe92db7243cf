(* A theorem for each kernel of SHA-512 and of whole Ed25519, in its scalar and its vector form. *)

needs "ed25519/batch.ml";;
needs "ed25519/prepared.ml";;
needs "ed25519/signing.ml";;
needs "hash/lanes.ml";;
needs "lanes/fixed_base.ml";;
needs "lanes/point_across.ml";;

let ed25519_kernels =
 ["sha512",sha512_theorem `sha512_kernel_program`;
  "sha512_vector",sha512_theorem `sha512_vector_kernel_program`;
  "sha512_blocks",sha512_blocks_theorem `sha512_blocks_kernel_program`;
  "sha512_blocks_vector",sha512_blocks_theorem `sha512_blocks_vector_kernel_program`;
  "sha512_block_batch",SHA512_BLOCK_BATCH_KERNEL;
  "ed25519_keygen",keygen_theorem ENCODE_MULTIPLE `ed25519_keygen_kernel_program` `POINT_SCRATCH_END:num`;
  "ed25519_keygen_lanes",
  keygen_theorem ENCODE_MULTIPLE_LANES `ed25519_keygen_lanes_kernel_program wide` `LANE_SCRATCH_END:num`;
  "ed25519_sign",signing_theorem ENCODE_MULTIPLE `ed25519_sign_kernel_program` `POINT_SCRATCH_END:num`;
  "ed25519_sign_lanes",
  signing_theorem ENCODE_MULTIPLE_LANES `ed25519_sign_lanes_kernel_program wide` `LANE_SCRATCH_END:num`;
  "ed25519_verify_hash_vartime",challenge_theorem `ed25519_verify_hash_vartime_kernel_program`;
  "ed25519_verify_hash_vector_vartime",challenge_theorem `ed25519_verify_hash_vector_vartime_kernel_program`;
  "ed25519_verify_vartime",verdict_theorem CHECK_EQUATION `ed25519_verify_vartime_kernel_program`;
  "ed25519_verify_across_vartime",
  verdict_theorem CHECK_EQUATION_ACROSS `ed25519_verify_across_vartime_kernel_program radix`;
  "ed25519_nonce",NONCE_KERNEL;
  "ed25519_respond",by_calling RESPOND `ed25519_respond_kernel_program`;
  "ed25519_verify_batch_vartime",ED25519_VERIFY_BATCH_VARTIME_KERNEL;
  "ed25519_verify_prepared_vartime",ED25519_VERIFY_PREPARED_VARTIME_KERNEL];;
