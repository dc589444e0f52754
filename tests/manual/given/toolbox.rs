let seed = [7; 32];
