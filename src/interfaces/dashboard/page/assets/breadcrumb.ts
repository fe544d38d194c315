export const ASSETS_PARENT = { label: "Assets", to: "/assets" };
