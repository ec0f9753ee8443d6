import { Link } from "react-router";
import { buttonClass, PageHeader } from "@/components/ui";

export default function NotFoundPage() {
  return (
    <PageHeader title="Page not found" description="Only crumbs here, we’re afraid.">
      <Link to="/menu" className={buttonClass({})}>
        Browse the menu
      </Link>
    </PageHeader>
  );
}
