"""Simulate the example of 150 diets: grams of protein, fat and carbohydrate a day.

python scripts/simulate_diets.py > datasets/diets.csv
"""

import numpy as np

# Two high-protein diets, one lean and one rich in fat, and one high in fat and carbohydrate.
GROUPS = [
    # people, then the mean and the standard deviation of protein, fat and carbohydrate
    (40, (185, 45, 150), (14, 9, 18)),
    (35, (165, 100, 70), (14, 11, 16)),
    (75, (65, 135, 330), (11, 16, 24)),
]

rng = np.random.default_rng(1)
grams = np.concatenate([rng.normal(mean, spread, (size, 3)) for size, mean, spread in GROUPS])
print("name,protein,fat,carbohydrate")
for number, (protein, fat, carbohydrate) in enumerate(rng.permutation(grams), 1):
    print(f"simulated_{number:03},{protein:.1f},{fat:.1f},{carbohydrate:.1f}")
