from django import forms

from forum import images


class ImageForm(forms.Form):
    image = forms.FileField(
        widget=forms.FileInput({"accept": ",".join(images.MEDIA_TYPES.values())}),
        help_text=f"PNG, JPEG, WebP or GIF, up to {images.MEGABYTES} MB. Its metadata is taken out.",
        error_messages={"required": "Choose an image first."},
    )
