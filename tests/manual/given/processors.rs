let mut rng = codekem::SysRng;
