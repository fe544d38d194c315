/** ATT&CK® tactics in the order of an attack, with the numbers of their techniques for Linux, macOS and containers. */
const NUMBERS = {
  initial_access: [1078, 1133, 1189, 1190, 1195, 1199, 1200, 1566, 1659, 1669],
  execution: [1053, 1059, 1072, 1106, 1129, 1203, 1204, 1559, 1569, 1574, 1609, 1610, 1674],
  persistence: [
    1037, 1053, 1078, 1098, 1133, 1136, 1176, 1205, 1505, 1525, 1542, 1543, 1546, 1547, 1554, 1556, 1653, 1668,
  ],
  privilege_escalation: [1037, 1053, 1055, 1068, 1078, 1098, 1543, 1546, 1547, 1548, 1611],
  stealth: [
    1014, 1027, 1036, 1055, 1070, 1078, 1140, 1205, 1211, 1218, 1480, 1497, 1542, 1564, 1574, 1612, 1620, 1622, 1678,
    1684,
  ],
  defense_impairment: [1222, 1553, 1556, 1647, 1685, 1686, 1687, 1689, 1690],
  credential_access: [1003, 1040, 1056, 1110, 1111, 1212, 1528, 1539, 1552, 1555, 1556, 1557, 1558, 1606, 1621, 1649],
  discovery: [
    1007, 1010, 1016, 1018, 1033, 1040, 1046, 1049, 1057, 1069, 1082, 1083, 1087, 1120, 1124, 1135, 1201, 1217, 1497,
    1518, 1613, 1614, 1622, 1652, 1654, 1673, 1680,
  ],
  lateral_movement: [1021, 1072, 1080, 1210, 1534, 1550, 1563, 1570],
  collection: [1005, 1025, 1039, 1056, 1074, 1113, 1114, 1115, 1119, 1123, 1125, 1213, 1557, 1560],
  command_and_control: [
    1001, 1008, 1071, 1090, 1092, 1095, 1102, 1104, 1105, 1132, 1205, 1219, 1568, 1571, 1572, 1573, 1659, 1665,
  ],
  exfiltration: [1011, 1020, 1029, 1030, 1041, 1048, 1052, 1567],
  impact: [1485, 1486, 1489, 1490, 1491, 1495, 1496, 1498, 1499, 1529, 1531, 1561, 1565, 1657, 1667],
};

export type Tactic = keyof typeof NUMBERS;
export const TACTICS = Object.keys(NUMBERS) as Tactic[];

/** The techniques of these tactics. Sub-techniques are not listed, since they belong with their parent. */
export function techniquesOf(tactics: readonly Tactic[]): string[] {
  return tactics.flatMap((tactic) => NUMBERS[tactic].map((number) => `T${number}`));
}

/** Every tactic that any of the techniques belongs to. */
export function tacticsOf(techniques: readonly string[]): Tactic[] {
  const numbers = techniques.map((technique) => Number(technique.slice(1, 5)));
  return TACTICS.filter((tactic) => numbers.some((number) => NUMBERS[tactic].includes(number)));
}
