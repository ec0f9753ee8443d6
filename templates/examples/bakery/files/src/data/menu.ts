export const DIETS = ["Vegetarian", "Vegan", "Gluten-free", "Dairy-free", "Nut-free"] as const;
export const CATEGORIES = ["Bread", "Pastries", "Cakes", "Savoury", "Drinks"] as const;
export type Diet = (typeof DIETS)[number];
export type Category = (typeof CATEGORIES)[number];
export type Shape = "loaf" | "croissant" | "bun" | "cake" | "slab" | "cup";
export type Tint = "crust" | "dough" | "cocoa" | "berry" | "leaf";
type Allergen = "gluten" | "milk" | "egg" | "nuts" | "sesame" | "soya" | "mustard";

export interface Product {
  id: string;
  name: string;
  description: string;
  category: Category;
  /** In pence. */
  price: number;
  allergens: Allergen[];
  shape: Shape;
  tint: Tint;
  meat?: boolean;
  favourite?: boolean;
}

export const products: Product[] = [
  {
    id: "sourdough",
    name: "Country Sourdough",
    description: "Two days in the making, with a dark, crackling crust.",
    category: "Bread",
    price: 520,
    allergens: ["gluten"],
    shape: "loaf",
    tint: "crust",
    favourite: true,
  },
  {
    id: "rye",
    name: "Walnut Rye",
    description: "Deep and malty. Made for a wedge of cheddar.",
    category: "Bread",
    price: 580,
    allergens: ["gluten", "nuts"],
    shape: "loaf",
    tint: "cocoa",
  },
  {
    id: "buckwheat",
    name: "Seeded Buckwheat Loaf",
    description: "Packed with pumpkin, sesame and sunflower seeds.",
    category: "Bread",
    price: 600,
    allergens: ["sesame"],
    shape: "loaf",
    tint: "crust",
  },
  {
    id: "focaccia",
    name: "Rosemary Focaccia",
    description: "A generous square with olive oil and sea salt.",
    category: "Bread",
    price: 380,
    allergens: ["gluten"],
    shape: "slab",
    tint: "leaf",
  },
  {
    id: "croissant",
    name: "Butter Croissant",
    description: "Folded by hand and gloriously flaky.",
    category: "Pastries",
    price: 290,
    allergens: ["gluten", "milk", "egg"],
    shape: "croissant",
    tint: "crust",
    favourite: true,
  },
  {
    id: "almond",
    name: "Chocolate Almond Croissant",
    description: "Baked twice, with frangipane and dark chocolate.",
    category: "Pastries",
    price: 390,
    allergens: ["gluten", "milk", "egg", "nuts", "soya"],
    shape: "croissant",
    tint: "cocoa",
  },
  {
    id: "cinnamon",
    name: "Cinnamon Bun",
    description: "Soft oat-milk dough, sticky with brown sugar.",
    category: "Pastries",
    price: 350,
    allergens: ["gluten"],
    shape: "bun",
    tint: "cocoa",
    favourite: true,
  },
  {
    id: "swirl",
    name: "Raspberry Custard Swirl",
    description: "Vanilla custard and our own sharp jam.",
    category: "Pastries",
    price: 380,
    allergens: ["gluten", "milk", "egg"],
    shape: "bun",
    tint: "berry",
  },
  {
    id: "victoria",
    name: "Victoria Sponge",
    description: "A tall slice with strawberry jam and cream.",
    category: "Cakes",
    price: 420,
    allergens: ["gluten", "milk", "egg"],
    shape: "cake",
    tint: "berry",
    favourite: true,
  },
  {
    id: "polenta",
    name: "Pistachio Polenta Cake",
    description: "Olive oil cake soaked in lemon syrup.",
    category: "Cakes",
    price: 440,
    allergens: ["egg", "nuts"],
    shape: "cake",
    tint: "leaf",
  },
  {
    id: "fudge",
    name: "Chocolate Fudge Cake",
    description: "Rich, dark and finished with a pinch of salt.",
    category: "Cakes",
    price: 430,
    allergens: ["soya"],
    shape: "cake",
    tint: "cocoa",
  },
  {
    id: "ham",
    name: "Ham & Cheddar Croissant",
    description: "Smoked ham, mature cheddar and grain mustard.",
    category: "Savoury",
    price: 520,
    allergens: ["gluten", "milk", "egg", "mustard"],
    shape: "croissant",
    tint: "crust",
    meat: true,
  },
  {
    id: "pesto",
    name: "Spinach & Pesto Roll",
    description: "A savoury spiral with cashew and basil pesto.",
    category: "Savoury",
    price: 450,
    allergens: ["gluten", "nuts"],
    shape: "bun",
    tint: "leaf",
  },
  {
    id: "frittata",
    name: "Tomato & Feta Frittata",
    description: "Free-range eggs, new potatoes and roast tomatoes.",
    category: "Savoury",
    price: 490,
    allergens: ["milk", "egg"],
    shape: "slab",
    tint: "berry",
  },
  {
    id: "tea",
    name: "Kettle Breakfast Tea",
    description: "Our loose-leaf Assam blend, served black.",
    category: "Drinks",
    price: 260,
    allergens: [],
    shape: "cup",
    tint: "leaf",
  },
  {
    id: "flat-white",
    name: "Flat White",
    description: "A double espresso with silky whole milk.",
    category: "Drinks",
    price: 340,
    allergens: ["milk"],
    shape: "cup",
    tint: "crust",
  },
  {
    id: "chai",
    name: "Coconut Chai",
    description: "Simmered with ginger, cardamom and cloves.",
    category: "Drinks",
    price: 370,
    allergens: [],
    shape: "cup",
    tint: "berry",
  },
];

/** Diets are derived from ingredients, so labels and allergens always agree. */
export function suits(product: Product, diet: Diet): boolean {
  const without = (allergen: Allergen) => !product.allergens.includes(allergen);
  switch (diet) {
    case "Vegetarian":
      return !product.meat;
    case "Vegan":
      return !product.meat && without("milk") && without("egg");
    case "Gluten-free":
      return without("gluten");
    case "Dairy-free":
      return without("milk");
    case "Nut-free":
      return without("nuts");
  }
}

const pounds = new Intl.NumberFormat("en-GB", { style: "currency", currency: "GBP" });
export const money = (pence: number) => pounds.format(pence / 100);
