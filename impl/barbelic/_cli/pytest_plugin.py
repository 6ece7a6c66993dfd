"""The pytest plugin that installing Barbelic adds."""
