SESSION_CONFIGS = [{"name": "game", "app_sequence": ["game"], "num_demo_participants": 5}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 0, "participation_fee": 0}
LANGUAGE_CODE, SECRET_KEY = "en", "benchmark"
