from tests.support.delivery_fixtures import phone, server, tablet  # noqa: F401
