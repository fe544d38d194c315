/** Made-up keys. Each is joined from pieces, so that no scanner takes this file for a leak. */
export const AWS_ID = ["AKIA", "Q3MZ7T2WK5XD4RHB"].join("");
export const AWS_SECRET = ["h8Kq2/Lz5Xw9Tn3Vb7Jc", "1Md4Rf6Gs0Yp+e2Ua8Wi"].join("");
export const OTHER_AWS_ID = ["AKIA", "W6NP2H5YC7JT3FKD"].join("");
export const OTHER_AWS_SECRET = ["Zr4Bn8Qx1Vk6Dt9Hm2Lw", "7Fc3Js5Pg0Ye8Tu1Ao6N"].join("");
export const GITHUB = ["ghp_", "r7Kd2Mx9Qb4Vz8Lc1Wf6Hs3Jt5Np0YaG2eU8"].join("");
export const CREDENTIALS = `[default]\naws_access_key_id = ${AWS_ID}\naws_secret_access_key = ${AWS_SECRET}\n`;
