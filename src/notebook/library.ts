/** Rules that come with the notebook. */
export interface BundledRules {
  name: string;
  title: string;
  text: string;
}

export interface Library {
  systems: BundledRules[];
  examples: BundledRules[];
}
