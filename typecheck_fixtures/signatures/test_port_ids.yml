# The ports take and give ids, never plain text.

- case: ports_take_and_give_their_own_ids
  guarantee: Ports
  main: |
    from barbelic import StandardIdentity
    from barbelic_contracts import (
        ClientMutationId, ExerciseCatalog, ExerciseId, ExerciseRowId, MutationIdentity, RequestHash,
    )

    class Ids:
        key: ClientMutationId
        digest: RequestHash

    def port(
        to: Ids,
        identity: MutationIdentity,
        digest: RequestHash,
        key: ClientMutationId,
    ) -> None:
        to.digest = identity.request_hash_of(b"")  # ok
        to.key = identity.request_hash_of(b"")  # ER: .*RequestHash.*ClientMutationId.*\[assignment\]
        to.key = identity.random_client_mutation_id()  # ok
        to.digest = identity.random_client_mutation_id()  # ER: .*ClientMutationId.*RequestHash.*\[assignment\]
        to.key = identity.client_mutation_id_from_hash(digest)  # ok
        to.digest = identity.client_mutation_id_from_hash(digest)  # ER: .*ClientMutationId.*RequestHash.*\[assignment\]
        to.key = identity.client_mutation_id_from_hash(key)  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]

    def standard(
        to: Ids,
        identity: StandardIdentity,
        digest: RequestHash,
        key: ClientMutationId,
    ) -> None:
        to.digest = identity.request_hash_of(b"")  # ok
        to.key = identity.request_hash_of(b"")  # ER: .*RequestHash.*ClientMutationId.*\[assignment\]
        to.key = identity.random_client_mutation_id()  # ok
        to.digest = identity.random_client_mutation_id()  # ER: .*ClientMutationId.*RequestHash.*\[assignment\]
        to.key = identity.client_mutation_id_from_hash(digest)  # ok
        to.digest = identity.client_mutation_id_from_hash(digest)  # ER: .*ClientMutationId.*RequestHash.*\[assignment\]
        to.key = identity.client_mutation_id_from_hash(key)  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]

    def look_up(catalog: ExerciseCatalog, exercise: ExerciseId, row: ExerciseRowId) -> None:
        catalog.get(exercise)  # ok
        catalog.get(row)  # ER: .*get.*ExerciseRowId.*ExerciseId.*\[arg-type\]
