# Written by `barbelic init` (bd2c91f0). Once you edit this file, it is yours.
- case: barbelic_immutability
  guarantee: Immutability
  main: |
    from types import SimpleNamespace

    from barbelic import Deps, FixedAuth

    def use_fixed_auth(mutable: SimpleNamespace, fixed_auth: FixedAuth) -> None:
        # promise: FixedAuth is frozen
        mutable.user_id = fixed_auth.user_id  # ok
        fixed_auth.user_id = fixed_auth.user_id  # ER: .*user_id.*FixedAuth.*\[misc\]

    def use_deps(mutable: SimpleNamespace, deps: Deps) -> None:
        # promise: Deps is frozen
        mutable.identity = deps.identity  # ok
        deps.identity = deps.identity  # ER: .*identity.*Deps.*\[misc\]
