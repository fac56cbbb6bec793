import { Printed } from '@/components/document/document';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { imageIn } from '@/lib/answers/arguments/image';
import { imageDocument } from '@/lib/answers/images/image-document';
import { imageView } from '@/lib/answers/images/images';
import { withProvenance } from '@/lib/answers/sharing';
import { paths } from '@/lib/domain/links';

export default page<'reference'>((request) => {
  const { context, params } = request;
  const view = imageView(context, imageIn(context.index, params.reference));
  const { reference } = view.image;
  const document = imageDocument(view);
  return (
    <Shell
      shows={{ projects: context.projects, images: [reference] }}
      report={withProvenance(request, document, paths.image(reference), context.projects, [
        reference,
      ])}
    >
      <h1 className="breakable">{reference}</h1>
      <Printed blocks={document.blocks} />
    </Shell>
  );
});
