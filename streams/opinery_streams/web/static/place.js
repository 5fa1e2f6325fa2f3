// What is on view is kept in the address's fragment, so every control is a link, and any view can be shared.

export const NO_DETAIL = Object.fromEntries(
  ["photo", "domain", "resource", "product", "period", "per", "best", "rows"].map((name) => [name, null]),
);

export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const parameters = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value));

// A bare "#" would scroll to the top.
export const linkTo = (changes) => `#${String(parameters({ ...here(), ...changes })) || "&"}`;

export const linkToDetail = (detail) => linkTo({ ...NO_DETAIL, ...detail });
