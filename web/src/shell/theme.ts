import { createTheme, type CSSVariablesResolver } from "@mantine/core";

const fontFamily = "'Inter Variable', system-ui, sans-serif";

const dialog = { size: "lg", closeButtonProps: { "aria-label": "Close" }, overlayProps: { backgroundOpacity: 0.25 } };

export const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: 8,
  defaultRadius: "md",
  respectReducedMotion: true,
  fontFamily,
  fontSizes: { md: "0.9375rem" },
  headings: {
    fontFamily,
    fontWeight: "650",
    sizes: { h1: { fontSize: "1.5rem" }, h2: { fontSize: "1.0625rem" }, h3: { fontSize: "0.9375rem" } },
  },
  components: {
    Badge: { defaultProps: { variant: "light", tt: "none", fw: 600, radius: "sm", miw: "max-content" } },
    Card: { defaultProps: { withBorder: true, padding: "lg" } },
    Drawer: { defaultProps: { ...dialog, position: "right" } },
    Modal: { defaultProps: dialog },
    Menu: { defaultProps: { shadow: "md" } },
  },
});

/** Mantine's dimmed text is too pale to meet WCAG AA. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: { "--mantine-color-dimmed": "#626b76", "--mantine-color-placeholder": "#6f7781" },
  dark: {},
});
