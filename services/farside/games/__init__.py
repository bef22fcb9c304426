"""Everything pure: the kit, the referee, the offline tools and the games themselves."""
