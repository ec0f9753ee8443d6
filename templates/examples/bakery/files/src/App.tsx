import { Croissant, ShoppingBasket } from "lucide-react";
import { Link, Route, Routes } from "react-router";
import { AppShell, buttonClass } from "@/components/ui";
import { useBasket } from "@/data/store";
import BasketPage from "@/pages/BasketPage";
import HomePage from "@/pages/HomePage";
import MenuPage from "@/pages/MenuPage";
import NotFoundPage from "@/pages/NotFoundPage";
import OrderPage from "@/pages/OrderPage";
import OrdersPage from "@/pages/OrdersPage";

const nav = [
  { label: "Home", to: "/" },
  { label: "Menu", to: "/menu" },
  { label: "My orders", to: "/orders" },
];

export default function App() {
  const { count } = useBasket();
  return (
    <AppShell
      brand="Crumb & Kettle"
      logo={Croissant}
      layout="top"
      nav={nav}
      footer="Crumb & Kettle · Demo site with a sample menu, address and opening hours."
      actions={
        <Link to="/basket" className={buttonClass({ variant: "outline", size: "sm" })}>
          <ShoppingBasket className="hidden size-4 sm:block" /> Basket{count > 0 && ` (${count})`}
        </Link>
      }
    >
      <Routes>
        <Route path="/" element={<HomePage />} />
        <Route path="/menu" element={<MenuPage />} />
        <Route path="/basket" element={<BasketPage />} />
        <Route path="/orders" element={<OrdersPage />} />
        <Route path="/orders/:id" element={<OrderPage />} />
        <Route path="*" element={<NotFoundPage />} />
      </Routes>
    </AppShell>
  );
}
