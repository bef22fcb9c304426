"""Players' reports of abuse, and the admins' queue of them."""
