import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Binary, File, FileWarning } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import type { FileInfo } from "../../../contracts/projects.ts";
import { api } from "../../api.ts";
import { formatSize } from "../../format.ts";
import { LoadFailure, Placeholder, Skeleton } from "../../ui/states.tsx";

const Code = lazy(async () => ({ default: (await import("./code.tsx")).Code }));

const MAX_BYTES = { text: 1e6, image: 10e6 };

const IMAGE_TYPES = new Map([
  ["avif", "image/avif"],
  ["gif", "image/gif"],
  ["ico", "image/x-icon"],
  ["jpeg", "image/jpeg"],
  ["jpg", "image/jpeg"],
  ["png", "image/png"],
  ["svg", "image/svg+xml"],
  ["webp", "image/webp"],
]);

export function FileContent({
  projectId,
  file,
  line,
}: {
  projectId: string;
  file: FileInfo;
  line?: number;
}): ReactNode {
  const extension = file.path.slice(file.path.lastIndexOf(".") + 1).toLowerCase();
  const imageType = IMAGE_TYPES.get(extension);
  const limit = MAX_BYTES[imageType ? "image" : "text"];
  const query = useQuery({
    queryKey: ["file", projectId, file.path, file.hash],
    queryFn: async () => {
      const bytes = await api.file(projectId, file.path);
      return imageType ? dataUrl(new Blob([bytes], { type: imageType })) : bytes.text();
    },
    enabled: file.size <= limit,
    placeholderData: keepPreviousData,
  });
  const loading = <Skeleton className="space-y-3 p-4" shapes={["h-3 w-2/5", "h-3 w-3/5", "h-3 w-1/3", "h-3 w-1/2"]} />;

  if (file.size === 0) return <Placeholder icon={File} title="This file is empty" />;
  if (file.size > limit) {
    return (
      <Placeholder icon={FileWarning} title="This file is too large to show">
        The viewer stops at {formatSize(limit)}. Download the file to open it.
      </Placeholder>
    );
  }
  if (query.data === undefined)
    return query.isError ? <LoadFailure title="The file did not load" query={query} /> : loading;
  if (imageType) return <Picture key={query.data} url={query.data} path={file.path} />;
  if (query.data.includes("\0")) {
    return (
      <Placeholder icon={Binary} title="This is a binary file">
        Download it to open it in another program.
      </Placeholder>
    );
  }
  return (
    <Suspense fallback={loading}>
      <Code text={query.data} extension={extension} markedLine={line} />
    </Suspense>
  );
}

function Picture({ url, path }: { url: string; path: string }): ReactNode {
  const [isBroken, setBroken] = useState(false);
  if (isBroken) return <Placeholder icon={FileWarning} title="This file is not a valid image" />;
  return (
    <div className="flex size-full items-center justify-center bg-[repeating-conic-gradient(var(--color-fill)_0_25%,transparent_0_50%)] bg-size-[20px_20px] p-6">
      <img
        src={url}
        alt={path}
        onError={(): void => setBroken(true)}
        className="max-h-full min-w-16 max-w-full object-contain"
      />
    </div>
  );
}

/** Not a blob: URL, which has Forge's origin: an SVG opened from one could act as the user. */
function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = (): void => resolve(reader.result as string);
    reader.onerror = (): void => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
