"""Whether checks that passed could have failed: without the work, under the old tests, and with a mistake put in."""
