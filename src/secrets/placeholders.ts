const PLACEHOLDER = new RegExp(
  [
    // Variables and templates: $NAME, ${name}, $(command), {{name}}, %NAME%, %s, <name>, [REDACTED].
    /^\$(?:[{(]|\d$|[A-Z_][A-Z0-9_]*(?![a-z])|[a-z_][A-Za-z_]*\d?(?!\w))|\$\{|^#?\{|^%(?:\w+%|\(|[sv]$)|^[<[(]/,
    // Stand-ins: ****, xxxx, your-key, an elided middle.
    /^(.)\1*$|\*{3}|[xX]{4}|\.{3}|…|^(?:[Yy]our|YOUR)|REDACTED|[Rr]edacted|[Pp]laceholder|PLACEHOLDER/,
    // The name of the thing, or the lack of it.
    /^(?:true|false|[Nn]one|null|nil|undefined|True|False|string|function|required|optional|unset|empty)$/,
    /^(?:(?:my|the)[_-]?)?(?:pass(?:word|wd)?|pwd?|secret|token|PASS(?:WORD)?|SECRET|TOKEN|Password)$/,
  ].map((form) => form.source).join("|"),
);

/** Whether a value only stands for a secret, or shows where one would go. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value);
}
