"""One package for each profile. Its `adapter` module is light; `profile` joins the rest."""
