from tests.support.delivery_fixtures import impatient_locks, phone, server, tablet  # noqa: F401
